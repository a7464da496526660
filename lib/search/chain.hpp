// A Markov chain of inputs. It moves by the Metropolis rule towards those with many rare features at once,
// which the corpus does not keep, as each feature has a smaller owner.
#pragma once

#include <vector>

#include "search/search.hpp"

namespace coppice::detail {

class Chain {
 public:
  bool has_features() const { return !features_.empty(); }

  void start(Search& search);  // At a fresh input.

  // At an infinite temperature it takes every step that passes.
  void walk(Search& search, int steps, double temperature);

 private:
  void move_to(const Node& input, const Search& search, std::uint64_t work);

  Tree here_;
  std::vector<std::uint32_t> features_;
  std::uint64_t work_ = 0;
};

}  // namespace coppice::detail
