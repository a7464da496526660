// What "simpler" means. Every pass only proposes; this order alone decides.
//
// Trees are compared by their number of elements, then by their number of draws that are not at their
// simplest, then value by value from the front. Only finitely many trees have a given number of elements
// and of draws, and a step with fewer draws comes first, so no chain of simpler trees is endless.
#pragma once

#include <compare>
#include <cstdint>

#include "tree/shape.hpp"

namespace coppice::detail::shrinking {

// Elements are what a tree can have any number of: items of sequences, bytes, steps and levels of recursion.
// What an alternative cannot do without is free, so a record of three fields may precede an integer.
struct Size {
  std::uint64_t elements = 0;
  std::uint64_t active_draws = 0;

  friend std::strong_ordering operator<=>(const Size&, const Size&) = default;
};

Size size_of(const Node& node, const Shape& shape);

// The order among trees of one size. It is all that matters when parts only change places.
std::strong_ordering compare_values(const Node& a, const Node& b, const Shape& shape);

bool is_simpler(const Node& a, const Node& b, const Shape& shape);

}  // namespace coppice::detail::shrinking
