// The trees of a shape, by number.
#pragma once

#include <cstdint>

#include "tree/shape.hpp"

namespace coppice::detail {

// They start simple, and seldom repeat.
Node nth_tree(const Shape& shape, std::uint64_t n);

}  // namespace coppice::detail
