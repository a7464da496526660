// Packs double-precision samples into IEEE 754 half precision.
//
// Domain: 0..16 samples, each any double (every bit pattern, including
// infinities and NaNs). More samples hold vacuously.
// Property: packing then unpacking a sample gives the nearest half-precision
// value, ties to even, as worked out with floating-point arithmetic.
#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace subjects::half_float {

struct Input {
  std::vector<double> samples;
};

inline constexpr std::uint64_t kHalfInfinity = 0x7c00;
inline constexpr std::uint64_t kHalfFraction = 0x03ff;
inline constexpr double kInfinity = std::numeric_limits<double>::infinity();

inline std::uint64_t shift_rounding(std::uint64_t value, int shift) {
  const std::uint64_t kept = value >> shift;
  const std::uint64_t lost = value - (kept << shift);
  const std::uint64_t half = std::uint64_t{1} << (shift - 1);
  return kept + (lost > half || (lost == half && (kept & 1) != 0));
}

inline std::uint64_t pack_magnitude(std::uint64_t bits, bool planted) {
  const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023;
  const std::uint64_t fraction = bits & ((std::uint64_t{1} << 52) - 1);
  if (exponent == 1024 && fraction != 0) return kHalfInfinity | 0x200;
  if (exponent > 15) return kHalfInfinity;
  if (exponent >= -14)
    return (static_cast<std::uint64_t>(exponent + 15) << 10) + shift_rounding(fraction, 42);
  if (exponent < -25) return 0;
  const std::uint64_t units = shift_rounding(fraction | std::uint64_t{1} << 52, 28 - exponent);
  return planted ? units & kHalfFraction : units;
}

inline std::uint16_t pack(double value, bool planted) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  return static_cast<std::uint16_t>((bits >> 48 & 0x8000) | pack_magnitude(bits, planted));
}

inline double unpack(std::uint16_t half) {
  const int exponent = half >> 10 & 31;
  const int fraction = half & 1023;
  double magnitude = std::ldexp(exponent == 0 ? fraction : fraction + 1024, std::max(exponent, 1) - 25);
  if (exponent == 31) magnitude = fraction == 0 ? kInfinity : std::numeric_limits<double>::quiet_NaN();
  return half & 0x8000 ? -magnitude : magnitude;
}

inline double nearest_half(double value) {
  if (!std::isfinite(value) || value == 0) return value;
  const int step = std::max(std::ilogb(value), -14) - 10;
  const double rounded = std::ldexp(std::nearbyint(std::ldexp(value, -step)), step);
  return std::fabs(rounded) > 65504 ? std::copysign(kInfinity, value) : rounded;
}

inline bool holds(const Input& input, bool planted = true) {
  if (input.samples.size() > 16) return true;
  for (double sample : input.samples) {
    const double restored = unpack(pack(sample, planted));
    if (std::isnan(sample) ? !std::isnan(restored) : restored != nearest_half(sample)) return false;
  }
  return true;
}

}  // namespace subjects::half_float
