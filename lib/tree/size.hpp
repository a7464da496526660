// How large a tree is to a person, which is what shrinking lowers first.
#pragma once

#include <compare>
#include <cstdint>

#include "tree/shape.hpp"

namespace coppice::detail {

// Elements are what a tree can have any number of: items of sequences, bytes, steps and levels of recursion.
// Fields are free, so a record of three may precede an integer.
struct Size {
  std::uint64_t elements = 0;
  std::uint64_t active_draws = 0;  // Those that are not at their simplest.

  friend std::strong_ordering operator<=>(const Size&, const Size&) = default;
};

Size size_of(const Node& node, const Shape& shape);

}  // namespace coppice::detail
