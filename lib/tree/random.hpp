// The engine's only source of chance. The same seed gives the same numbers on every platform.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <iterator>

namespace coppice::detail {

// Folds the two halves of a 128-bit product: every input bit reaches every output bit.
constexpr std::uint64_t fold_multiply(std::uint64_t a, std::uint64_t b) {
  const __uint128_t product = static_cast<__uint128_t>(a) * b;
  return static_cast<std::uint64_t>(product) ^ static_cast<std::uint64_t>(product >> 64);
}

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  return fold_multiply(std::rotl(hash, 23) ^ value ^ 0x243f6a8885a308d3, 0x9e3779b97f4a7c15) + hash;
}

class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(mix(mix(1, seed), 2)) {}

  std::uint64_t next() {
    state_ += 0x9e3779b97f4a7c15;
    return fold_multiply(state_, state_ ^ 0xb7e151628aed2a6b);
  }

  // 0 to bound - 1, or 0 if the bound is.
  std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>(static_cast<__uint128_t>(next()) * bound >> 64);
  }
  std::uint64_t up_to(std::uint64_t last) { return last == UINT64_MAX ? next() : below(last + 1); }
  bool one_in(std::uint64_t chances) { return below(chances) == 0; }
  double unit() { return static_cast<double>(next() >> 11) * 0x1p-53; }

  // 0 to last, with each power of two as likely as the next: small numbers are common, large ones possible.
  std::uint64_t skewed(std::uint64_t last) {
    const std::uint64_t bits = up_to(std::bit_width(last));
    const std::uint64_t top = bits >= 64 ? UINT64_MAX : (std::uint64_t{1} << bits) - 1;
    return up_to(top < last ? top : last);
  }

  template <class Range>
  const auto& pick(const Range& range) {
    return range[below(std::size(range))];
  }

 private:
  std::uint64_t state_;
};

}  // namespace coppice::detail
