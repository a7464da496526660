// Every tree of a generator that has few.
#pragma once

#include <optional>
#include <vector>

#include "value/spec.hpp"

namespace coppice::detail {

// Simple ones come first. Several may build one value, and a filter may reject some. Nothing if there are too
// many. It calls the functions of binds.
std::optional<std::vector<Node>> all_trees(const Spec& generator);

}  // namespace coppice::detail
