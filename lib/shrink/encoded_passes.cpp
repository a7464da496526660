// Passes for numbers whose bits are not in order of simplicity: floats, and the characters of UTF-8.
#include <cfloat>
#include <cmath>
#include <limits>
#include <string>

#include "base/text.hpp"
#include "shrink/numbers.hpp"
#include "shrink/passes.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail::shrinking {
namespace {

// Numbers the whole floats from 0 up. From `dense_end_` on, every float is whole.
class WholeFloats {
 public:
  explicit WholeFloats(const Shape& shape)
      : shape_(shape), dense_end_(std::uint64_t{1} << (shape.width == 32 ? FLT_MANT_DIG : DBL_MANT_DIG)) {}

  std::uint64_t index_of(double whole) const {
    if (whole < static_cast<double>(dense_end_)) return static_cast<std::uint64_t>(whole);
    return dense_end_ + float_bits(shape_, whole) - dense_end_bits();
  }
  double at(std::uint64_t index) const {
    if (index < dense_end_) return static_cast<double>(index);
    return float_value(shape_, dense_end_bits() + index - dense_end_);
  }

 private:
  std::uint64_t dense_end_bits() const { return float_bits(shape_, static_cast<double>(dense_end_)); }

  const Shape& shape_;
  std::uint64_t dense_end_;
};

Outcome attempt_float(Shrinking& state, std::size_t at, double value) {
  const Shape& shape = *state.outline()[at].shape;
  const std::uint64_t bits = float_bits(shape, value);
  return admits_scalar(shape, bits) ? state.replace(at, scalar_node(bits)) : Outcome::no_use;
}

// Tries to reach a simpler class of float, or the positive side.
bool jump_float(Shrinking& state, std::size_t at) {
  using Limits = std::numeric_limits<double>;
  const Shape& shape = *state.outline()[at].shape;
  const double value = float_value(shape, state.outline()[at].node.bits);
  std::vector<double> targets{float_value(shape, shape.simplest->bits), 1, -1};
  if (std::isfinite(value)) {
    targets.insert(targets.end(), {std::trunc(value), std::floor(value), std::ceil(value), std::abs(value)});
  } else {
    const double largest = shape.width == 32 ? FLT_MAX : DBL_MAX;
    targets.insert(targets.end(),
                   {largest, -largest, 0.5, Limits::infinity(), -Limits::infinity(), Limits::quiet_NaN()});
  }
  return std::ranges::any_of(
      targets, [&](double target) { return attempt_float(state, at, target) == Outcome::improved; });
}

char32_t decode_character(std::string_view bytes) {
  char32_t code = static_cast<std::uint8_t>(bytes[0]) & (0x7fU >> bytes.size());
  for (const char byte : bytes.substr(1)) code = code << 6 | (static_cast<std::uint8_t>(byte) & 0x3fU);
  return code;
}

}  // namespace

void lower_float(Shrinking& state, std::size_t at) {
  const Shape& shape = *state.outline()[at].shape;
  if (shape.kind != Kind::floating) return;
  while (jump_float(state, at)) {
    if (!state.follow(at)) return;
  }
  const double value = float_value(shape, state.outline()[at].node.bits);
  if (!std::isfinite(value)) return;
  const auto attempt = [&](double magnitude) {
    return attempt_float(state, at, std::copysign(magnitude, value));
  };
  const WholeFloats wholes(shape);
  const double whole = std::trunc(std::abs(value));
  const double fraction = std::abs(value) - whole;
  const std::uint64_t least = find_least(
      wholes.index_of(whole), [&](std::uint64_t index) { return attempt(wholes.at(index) + fraction); });
  if (fraction > 0) {
    find_least(float_bits(shape, wholes.at(least) + fraction),
               [&](std::uint64_t bits) { return attempt(float_value(shape, bits)); });
  } else if (value > 0 && least > 0) {
    attempt_float(state, at, -wholes.at(least - 1));
  }
}

void lower_code_points(Shrinking& state, std::size_t at) {
  const Outline& outline = state.outline();
  if (outline[at].shape->kind != Kind::bytes || outline[at].shape->style == Style::plain) return;
  for (std::size_t start = 0; start < outline[at].node.count; ++start) {
    const Node text = outline[at].node;
    const std::size_t length = utf8_sequence_length(bytes_of(text).substr(start));
    if (length < 2) continue;
    constexpr char32_t first_wide = 0x80;
    const auto becomes = [&](char32_t code) {
      if (code >= 0xd800 && code <= 0xdfff) return Outcome::no_use;  // Surrogates have no UTF-8.
      const ScratchScope scratch;
      std::string character;
      append_utf8(character, code);
      return state.replace(at, spliced(text, start, length, character));
    };
    if (becomes('a') != Outcome::improved) {
      find_least(decode_character(bytes_of(text).substr(start, length)) - first_wide,
                 [&](std::uint64_t above) { return becomes(first_wide + static_cast<char32_t>(above)); });
    }
    if (!state.follow(at)) return;
  }
}

}  // namespace coppice::detail::shrinking
