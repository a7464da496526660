// The values of scalar shapes and of bytes: which are allowed, and which are simpler.
#pragma once

#include <cstdint>
#include <span>

#include "tree/shape.hpp"

namespace coppice::detail {

inline std::uint64_t span_of(const Domain& shape) { return shape.high - shape.low; }
inline bool in_range(const Domain& shape, std::uint64_t bits) { return bits - shape.low <= span_of(shape); }

// `bits` cut to `width` and extended again, as a signed or an unsigned number.
inline std::uint64_t extend(std::uint64_t bits, unsigned width, bool is_signed) {
  const unsigned spare = 64 - width;
  return is_signed ? static_cast<std::uint64_t>(static_cast<std::int64_t>(bits << spare) >> spare)
                   : bits << spare >> spare;
}

inline bool is_letter(const Domain& shape) {
  return shape.style == Style::character || shape.style == Style::code_unit;
}

double float_value(const Domain& shape, std::uint64_t bits);
std::uint64_t float_bits(const Domain& shape, double value);  // Rounds, but does not clamp.

bool admits_scalar(const Domain& shape, std::uint64_t bits);
std::uint64_t nearest_scalar(const Domain& shape, std::uint64_t bits);  // `bits` itself, if admitted.
std::uint64_t simplest_scalar(const Domain& shape);

// Integers and enumerations in order of simplicity: 0, 1, -1, 2, ... within the range, or as declared.
// Ranks run from 0 to last_rank without gaps.
std::uint64_t last_rank(const Domain& shape);
std::uint64_t rank_of(const Domain& shape, std::uint64_t bits);
std::uint64_t scalar_at_rank(const Domain& shape, std::uint64_t rank);

// The bytes that a shape allows, simplest first. Text starts at 'a', and plain bytes at 0.
std::string_view byte_order(const Domain& shape);

// Replaces the bytes that the alphabet, or UTF-8, does not allow.
void repair_bytes(const Domain& shape, std::span<std::uint8_t> bytes);
inline bool restricts_bytes(const Domain& shape) {
  return !shape.alphabet.empty() || shape.style == Style::utf8;
}

}  // namespace coppice::detail
