#include "runner/campaign/schedule.hpp"

#include <algorithm>

namespace coppice::detail {
namespace {

// All of these are guesses.
constexpr Seconds usual_first_turn{2};
constexpr Seconds shortest_turn{0.05};
constexpr Seconds longest_turn{600};
constexpr double search_per_overhead = 10;

// Time spent counts too, at this fraction, so that a property that never stalls cannot starve the others:
// it gets about nine times the share of one that has.
constexpr double weight_of_time_spent = 1.0 / 8;

}  // namespace

Schedule::Schedule(std::size_t properties, unsigned cores, bool repeats)
    : standings_(properties), cores_(cores), free_cores_(cores), repeats_(repeats) {}

std::optional<Grant> Schedule::next(Seconds left) {
  const auto claim = [](const Standing& standing) {
    return std::pair(standing.has_run, standing.stalled + weight_of_time_spent * standing.spent);
  };
  std::size_t live = 0;
  std::size_t running = 0;
  Standing* chosen = nullptr;
  for (Standing& standing : standings_) {
    if (standing.is_over) continue;
    ++live;
    running += standing.is_running ? 1 : 0;
    if (standing.is_running || (standing.has_run && left < shortest_turn)) continue;
    if (chosen == nullptr || claim(standing) < claim(*chosen)) chosen = &standing;
  }
  // At most half of the properties run at once, or there would be no choice to make.
  const std::size_t lanes = std::clamp<std::size_t>(repeats_ ? live / 2 : live, 1, cores_);
  if (chosen == nullptr || running >= lanes || free_cores_ == 0) return std::nullopt;

  const auto jobs = std::max(1U, free_cores_ / static_cast<unsigned>(lanes - running));
  const Seconds fair_share = left / static_cast<double>(live) * static_cast<double>(lanes);
  const Seconds length = live == 1 || !repeats_ ? fair_share : length_for(*chosen, jobs, fair_share);
  free_cores_ -= jobs;
  chosen->is_running = true;
  return Grant{static_cast<std::size_t>(chosen - standings_.data()), jobs, std::max(length, shortest_turn)};
}

// Turns grow, since each starts by loading the corpus again.
Seconds Schedule::length_for(const Standing& standing, unsigned jobs, Seconds fair_share) {
  if (!standing.has_run) return std::min(usual_first_turn, fair_share / 4);
  const Seconds wanted =
      std::max({usual_first_turn, standing.spent / jobs / 4, search_per_overhead * standing.overhead});
  return std::min({wanted, longest_turn, fair_share});
}

void Schedule::finish(const Grant& grant, const TurnOutcome& outcome) {
  Standing& standing = standings_[grant.property];
  free_cores_ += grant.jobs;
  standing.spent += grant.jobs * outcome.duration;
  standing.stalled = outcome.last_progress ? grant.jobs * (outcome.searched - *outcome.last_progress)
                                           : standing.stalled + grant.jobs * outcome.duration;
  standing.overhead = outcome.duration - outcome.searched;
  standing.has_run = true;
  standing.is_running = false;
  standing.is_over = outcome.is_last || !repeats_;
}

}  // namespace coppice::detail
