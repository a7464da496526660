// Counts add up; coverage and scores take the greater.
#include "runner/budget/search_totals.hpp"

#include <algorithm>

namespace coppice::detail {

SearchResult add_phases(const SearchResult& earlier, SearchResult later) {
  const auto carry_on = [&](SearchProgress& progress) {
    progress.elapsed += earlier.elapsed;
    progress.executions += earlier.executions;
    progress.coverage = std::max(progress.coverage, earlier.coverage);
  };
  carry_on(later);
  std::for_each(later.history.begin(), later.history.end(), carry_on);
  later.history.insert(later.history.begin(), earlier.history.begin(), earlier.history.end());
  later.failures.insert(later.failures.begin(), earlier.failures.begin(), earlier.failures.end());

  for (std::size_t i = 0; i < earlier.aim_runs.size(); ++i) later.aim_runs.at(i) += earlier.aim_runs[i];
  later.discarded += earlier.discarded;
  later.known_hits += earlier.known_hits;
  for (const auto& [place, count] : earlier.discards) later.discards[place] += count;
  for (const auto& [name, count] : earlier.keyframes) later.keyframes[name] += count;
  for (const auto& [name, count] : earlier.labels) {
    later.labels[name].executions += count.executions;
    later.labels[name].required_share = count.required_share;
  }
  for (const auto& [name, score] : earlier.targets) {
    double& best = later.targets.try_emplace(name, score).first->second;
    best = std::max(best, score);
  }
  for (const auto& [name, count] : earlier.techniques) {
    later.techniques[name].uses += count.uses;
    later.techniques[name].finds += count.finds;
  }
  return later;
}

}  // namespace coppice::detail
