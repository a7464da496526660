// Integers and enumerations as points on a line, and the search for the lowest point that still fails.
#pragma once

#include <cstdint>
#include <functional>

#include "shrink/shrinking.hpp"

namespace coppice::detail::shrinking {

using Point = __int128_t;  // Holds every signed and unsigned value, and their differences.

inline bool is_number(const Shape& shape) {
  return shape.kind == Kind::integer || shape.kind == Kind::enumeration;
}

// An integer stands at its value, and an enumerator at its rank.
struct Number {
  explicit Number(const Place& place);

  bool admits(Point point) const { return point >= lowest && point <= highest; }
  Node node_at(Point point) const;  // Beyond the range, it wraps as the integer's type does.
  // On the value's side of the origin.
  Point point_at(std::uint64_t from_origin) const { return origin + side * Point{from_origin}; }

  const Shape& shape;
  Point value;
  Point lowest;
  Point highest;
  Point origin;  // The simplest value.
  int side;      // 1 or -1.
  std::uint64_t distance;
};

// Searches below `failing` for the least number that `attempt` improves with, and returns the best found.
// It is exact if everything from some threshold on fails or is discarded. It climbs from 0, because attempts
// that pass are the cheap ones.
std::uint64_t find_least(std::uint64_t failing, const std::function<Outcome(std::uint64_t)>& attempt);

}  // namespace coppice::detail::shrinking
