#include "protocol/search_counts.hpp"

#include <algorithm>

namespace coppice::detail {

void SearchCounts::add(const SearchCounts& more) {
  for (const auto& [place, count] : more.discards) discards[place] += count;
  aim_runs.resize(std::max(aim_runs.size(), more.aim_runs.size()));
  for (std::size_t i = 0; i < more.aim_runs.size(); ++i) aim_runs[i] += more.aim_runs[i];
  for (const auto& [name, count] : more.keyframes) keyframes[name] += count;
  for (const auto& [name, label] : more.labels)
    labels[name] = {labels[name].executions + label.executions, label.required_share};
  for (const auto& [name, score] : more.targets) {
    double& best = targets.try_emplace(name, score).first->second;
    best = std::max(best, score);
  }
  for (const auto& [name, count] : more.techniques)
    techniques[name] = {techniques[name].uses + count.uses, techniques[name].finds + count.finds};
  for (const auto& [name, rule] : more.rules) rules[name].advance(rule.progress, rule.pool);
  for (const std::string& omission : more.omissions) {
    if (std::ranges::count(omissions, omission) == 0) omissions.push_back(omission);
  }
  is_exhaustive = is_exhaustive || more.is_exhaustive;
}

}  // namespace coppice::detail
