// What "simpler" means. Every pass only proposes; this order alone decides.
//
// Trees are compared by their number of elements, then by their number of draws that are not at their
// simplest, then value by value from the front. Only finitely many trees have a given number of elements
// and of draws, and a step with fewer draws comes first, so no chain of simpler trees is endless.
// A sentence counts as its text, whatever its derivation.
#pragma once

#include <compare>

#include "tree/shape.hpp"

namespace coppice::detail::shrinking {

// The order among trees of one size. It is all that matters when parts only change places.
std::strong_ordering compare_values(const Node& a, const Node& b, const Shape& shape);

bool is_simpler(const Node& a, const Node& b, const Shape& shape);

}  // namespace coppice::detail::shrinking
