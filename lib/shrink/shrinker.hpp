// Finds the simplest input that still fails in the same way.
#pragma once

#include <cstdint>
#include <functional>

#include "tree/shape.hpp"

namespace coppice::detail {

// What running a candidate showed.
struct Attempt {
  enum class Verdict : std::uint8_t {
    same_failure,
    no_use,     // It passed, or failed in another way.
    discarded,  // A filter or an assumption rejected it, so it says nothing of its neighbours.
    stop,       // Time is up, or the user interrupted.
  };

  Verdict verdict;
  // With same_failure: the candidate as it was built. Binds and draws may have refitted it.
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
