// The starting points that gen::seeded gives.
#pragma once

#include <vector>

#include "value/spec.hpp"

namespace coppice::detail {

// Trees of the generator that between them hold each seed within it. Throws Error for a seed that its own
// generator cannot make.
std::vector<Node> seed_trees(const Spec& generator);

}  // namespace coppice::detail
