#include "shrink/numbers.hpp"

#include <bit>

#include "tree/scalars.hpp"

namespace coppice::detail::shrinking {
namespace {

// A guess. Sparser filters are left to lower_by_strides.
constexpr std::uint64_t most_discards_in_a_row = 16;

Point point_of(const Shape& shape, std::uint64_t bits) {
  if (shape.kind == Kind::enumeration) return rank_of(shape, bits);
  return shape.is_signed ? Point{static_cast<std::int64_t>(bits)} : Point{bits};
}

// 0, 1, 2, 4, 16, 256, ... while that is far below `high`; then halves the digits, and at last the range.
std::uint64_t next_probe(std::uint64_t low, std::uint64_t high) {
  if (low <= 2) return low;
  const auto low_digits = static_cast<unsigned>(std::bit_width(low));
  const auto high_digits = static_cast<unsigned>(std::bit_width(high));
  if (high_digits <= low_digits + 1) return low + (high - low) / 2;
  return std::uint64_t{1} << std::min(2 * low_digits - 2, (low_digits + high_digits - 1) / 2);
}

}  // namespace

Number::Number(const Place& place)
    : shape(*place.shape),
      value(point_of(shape, place.node.bits)),
      lowest(shape.kind == Kind::integer ? point_of(shape, shape.low) : 0),
      highest(lowest + last_rank(shape)),
      origin(point_of(shape, shape.simplest->bits)),
      side(value < origin ? -1 : 1),
      distance(static_cast<std::uint64_t>(side * (value - origin))) {}

Node Number::node_at(Point point) const {
  if (shape.kind == Kind::integer) {
    return scalar_node(extend(static_cast<std::uint64_t>(point), shape.width, shape.is_signed));
  }
  return scalar_node(scalar_at_rank(shape, static_cast<std::uint64_t>(std::clamp(point, lowest, highest))));
}

std::uint64_t find_least(std::uint64_t failing, const std::function<Outcome(std::uint64_t)>& attempt) {
  // What is still open is low..high-1.
  for (std::uint64_t low = 0, high = failing; low < high;) {
    const std::uint64_t probe = next_probe(low, high);
    std::uint64_t tried = probe;
    Outcome outcome = attempt(tried);
    while (outcome == Outcome::discarded && tried + 1 < high && tried - probe < most_discards_in_a_row) {
      outcome = attempt(++tried);
    }
    if (outcome == Outcome::improved) failing = tried;
    if (outcome == Outcome::improved || (outcome == Outcome::discarded && tried + 1 == high)) {
      high = probe;
    } else {
      low = tried + 1;
    }
  }
  return failing;
}

}  // namespace coppice::detail::shrinking
