// Finds the simplest input that still fails in the same way.
#pragma once

#include <cstdint>
#include <functional>

#include "base/verdict.hpp"
#include "tree/shape.hpp"

namespace coppice::detail {

// What running a candidate showed.
struct Attempt {
  // `failed` only in the same way; any other failure counts as `passed`. A `discarded` candidate says nothing
  // of its neighbours, and `interrupted` ends the shrinking.
  Verdict verdict;
  // If it failed: the candidate as it was built. Binds and draws may have refitted it.
  Tree built;
};

using Oracle = std::function<Attempt(const Node& candidate)>;

struct Shrunk {
  Tree tree;
  std::uint64_t executions = 0;
  bool cut_short = false;
};

// `improved` is called with each new best tree.
Shrunk shrink(const Tree& failing, const Shape& shape, const Oracle& oracle,
              const std::function<void(const Node&)>& improved = {});

}  // namespace coppice::detail
