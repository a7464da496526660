#include <cfloat>
#include <cmath>
#include <limits>

#include "tree/generate.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

std::uint64_t boundary_integer(const Shape& shape, Random& random) {
  const std::uint64_t nudge = random.one_in(2) ? 0 : random.skewed(4);
  switch (random.below(4)) {
    case 0: return shape.low + std::min(nudge, span_of(shape));
    case 1: return shape.high - std::min(nudge, span_of(shape));
    default: break;
  }
  const bool negative = shape.is_signed && static_cast<std::int64_t>(shape.low) < 0 && random.one_in(2);
  const std::uint64_t power = std::uint64_t{1}
                              << random.below(std::bit_width(negative ? -shape.low : shape.high));
  const std::uint64_t value = (negative ? -power : power) + random.below(3) - 1;
  return in_range(shape, value) ? value : simplest_scalar(shape);
}

// The float `steps` representable values away. Sign and payload come out as they may.
std::uint64_t step_float(const Shape& shape, double value, std::uint64_t steps) {
  return extend(float_bits(shape, value) + steps, shape.width, false);
}

std::uint64_t boundary_float(const Shape& shape, Random& random) {
  const bool single = shape.width == 32;
  const double sign = random.one_in(3) ? -1 : 1;
  if (random.one_in(2)) {
    const int reach = random.one_in(4) ? (single ? 127 : 1023) : 64;
    const int exponent = static_cast<int>(random.up_to(2 * reach)) - reach;
    return step_float(shape, std::ldexp(sign, exponent), random.below(3) - 1);
  }
  if (!shape.is_signed && random.one_in(2)) {
    const double end = std::bit_cast<double>(random.one_in(2) ? shape.low : shape.high);
    return step_float(shape, end, random.one_in(2) ? 0 : random.below(3) - 1);
  }
  const double specials[] = {0,
                             1,
                             0.1,
                             std::numeric_limits<double>::infinity(),
                             std::numeric_limits<double>::quiet_NaN(),
                             single ? FLT_MAX : DBL_MAX,
                             single ? FLT_MIN : DBL_MIN,
                             single ? FLT_TRUE_MIN : DBL_TRUE_MIN,
                             single ? FLT_EPSILON : DBL_EPSILON};
  return float_bits(shape, std::copysign(random.pick(specials), sign));
}

std::uint64_t float_in_range(const Shape& shape, Random& random) {
  const double low = std::max(std::bit_cast<double>(shape.low), -DBL_MAX);
  const double high = std::min(std::bit_cast<double>(shape.high), DBL_MAX);
  const double share = random.unit();
  return nearest_scalar(shape, float_bits(shape, low * (1 - share) + high * share));
}

std::uint64_t random_float(const Shape& shape, Random& random) {
  const double sign = random.one_in(3) ? -1 : 1;
  std::uint64_t bits = extend(random.next(), shape.width, false);
  switch (random.below(shape.is_signed ? 4 : 6)) {
    case 0: bits = float_bits(shape, sign * static_cast<double>(random.skewed(1 << 20))); break;
    case 1: bits = float_bits(shape, sign * static_cast<double>(random.skewed(100'000)) / 100); break;
    case 2:
      bits =
          float_bits(shape, std::ldexp(sign + sign * random.unit(), static_cast<int>(random.below(80)) - 40));
      break;
    case 3: break;
    default: return float_in_range(shape, random);
  }
  return admits_scalar(shape, bits) ? bits : float_in_range(shape, random);
}

}  // namespace

std::uint64_t boundary_scalar(const Shape& shape, Random& random) {
  if (shape.kind == Kind::integer) return boundary_integer(shape, random);
  if (shape.kind == Kind::enumeration) return scalar_at_rank(shape, random.up_to(last_rank(shape)));
  const std::uint64_t bits = boundary_float(shape, random);
  return admits_scalar(shape, bits) ? bits : float_in_range(shape, random);
}

std::uint64_t random_scalar(const Shape& shape, Random& random, const Habits& habits) {
  if (shape.kind == Kind::enumeration) return scalar_at_rank(shape, random.up_to(last_rank(shape)));
  const std::uint64_t span = span_of(shape);
  if (shape.style == Style::code_unit && !random.one_in(32)) {
    return random.one_in(4) ? random.skewed(std::min<std::uint64_t>(shape.high, 0x10ffff))
                            : random_letter(shape, random, habits);
  }
  if (shape.kind == Kind::integer && span < 64) return shape.low + random.up_to(span);
  const std::uint64_t way = random.below(8);
  if (way < (span < 1024 ? 1 : 2) && habits.boundaries) return boundary_scalar(shape, random);
  if (shape.kind == Kind::floating) return random_float(shape, random);
  if (way < (span < 1024 ? 2 : 5))
    return scalar_at_rank(shape, random.skewed(way == 4 ? span : std::min<std::uint64_t>(span, 255)));
  return shape.low + random.up_to(span);
}

std::uint8_t random_byte(const Shape& shape, Random& random) {
  if (!shape.alphabet.empty()) return static_cast<std::uint8_t>(random.pick(shape.alphabet));
  constexpr std::string_view separators{" \n\r\t\0\"'\\/,.:=-%<", 16};
  constexpr std::uint8_t extremes[] = {0, 0, 1, 0x7f, 0x80, 0xff};
  const std::uint64_t way = random.below(8);
  if (shape.style == Style::plain) {
    if (way == 0) return random.pick(extremes);
    return static_cast<std::uint8_t>(way == 1 ? ' ' + random.below(95) : random.next());
  }
  if (way < 2) return static_cast<std::uint8_t>(random.pick(separators));
  if (way < 4) return static_cast<std::uint8_t>('a' + random.below(26));
  return static_cast<std::uint8_t>(way < 7 ? ' ' + random.below(95) : random.next());
}

std::uint8_t random_letter(const Shape& shape, Random& random, const Habits& habits) {
  if (!habits.has_letters()) return random_byte(shape, random);
  const std::uint8_t letter = random.pick(*habits.letters);
  const bool allowed =
      shape.alphabet.empty() || shape.alphabet.find(static_cast<char>(letter)) != std::string::npos;
  return allowed ? letter : random_byte(shape, random);
}

}  // namespace coppice::detail
