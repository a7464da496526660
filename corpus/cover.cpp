// Greedy set cover. A set's gain only ever falls, so it is counted again only when the set comes out on top.
#include "corpus/cover.hpp"

#include <algorithm>
#include <queue>
#include <unordered_set>

namespace coppice::detail {

std::vector<bool> greedy_cover(std::vector<std::vector<std::uint32_t>> sets) {
  struct Candidate {
    std::size_t gain;
    std::size_t index;

    bool operator<(const Candidate& other) const {
      return gain != other.gain ? gain < other.gain : index > other.index;
    }
  };

  std::priority_queue<Candidate> queue;
  for (std::size_t index = 0; index < sets.size(); ++index) queue.push({sets[index].size(), index});

  std::vector<bool> taken(sets.size());
  std::unordered_set<std::uint32_t> covered;
  while (!queue.empty()) {
    const Candidate top = queue.top();
    queue.pop();
    std::vector<std::uint32_t>& features = sets[top.index];
    std::erase_if(features, [&](std::uint32_t feature) { return covered.contains(feature); });
    if (features.empty()) continue;
    if (features.size() < top.gain) {
      queue.push({features.size(), top.index});
    } else {
      taken[top.index] = true;
      covered.insert(features.begin(), features.end());
    }
  }
  return taken;
}

}  // namespace coppice::detail
