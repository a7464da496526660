// One search's cost is a sample from a long-tailed distribution, so no decision rests on a small difference.
#include "runner/budget/formula.hpp"

#include <algorithm>
#include <cmath>

namespace coppice::detail {
namespace {

// A trace that hangs on one lucky draw exceeds ten times its median once in a thousand searches.
constexpr double dearer_than_median = 10;
constexpr double dearer_than_any = 2;

// Below these, a ratio says more about start-up than about the trace. Both are guesses.
constexpr double telling_executions = 1000;
constexpr double telling_seconds = 0.5;

// For each second of the cap. Tuned on tests/bench/budget.
constexpr double runs_for_a_second = 100'000;

// A round restarts the worker, so it should not be short. Code that was only just reached will be run far
// more often from now on, so it should not be long.
constexpr double shortest_round = 0.25;
constexpr double longest_round = 3;

bool stands_out(double value, double least, std::vector<double> earlier) {
  std::sort(earlier.begin(), earlier.end());
  return value >= least && value >= dearer_than_median * earlier[earlier.size() / 2] &&
         value >= dearer_than_any * earlier.back();
}

}  // namespace

std::optional<TraceCost> median_cost(std::vector<TraceCost> costs) {
  if (costs.empty()) return std::nullopt;
  std::sort(costs.begin(), costs.end(), [](const auto& a, const auto& b) { return a.seconds < b.seconds; });
  return costs[costs.size() / 2];
}

Seconds warm_budget(const Budget& budget, Seconds dearest_cost, Seconds fresh) {
  // An execution that ran on past the fresh search's half takes nothing from the other half.
  const Seconds left = budget.cap - std::min(fresh, budget.cap / 2);
  return std::min(std::max(dearest_cost, budget.floor), left);
}

std::uint64_t wanted_runs(const Budget& budget) {
  return static_cast<std::uint64_t>(std::round(std::min(runs_for_a_second * budget.cap.count(), 1e18)));
}

Seconds further_time(Seconds searched, std::uint64_t runs, std::uint64_t wanted) {
  const double lacking = static_cast<double>(wanted) / static_cast<double>(runs) - 1;
  return searched * std::clamp(1.1 * lacking, shortest_round, longest_round);
}

Seconds expected_budget(const Budget& budget, const std::vector<std::optional<TraceCost>>& medians) {
  if (budget.fixed) return *budget.fixed;
  const Seconds unpriced = budget.cap / 8;  // A guess, which the first run replaces.
  Seconds dearest{};
  for (const auto& median : medians)
    dearest = std::max(dearest, median ? Seconds(median->seconds) : unpriced);
  const Seconds fresh = std::min(dearest, budget.cap / 2);
  return fresh + warm_budget(budget, dearest, fresh);
}

bool is_much_dearer(const TraceCost& cost, const std::vector<TraceCost>& earlier) {
  if (earlier.empty() || !median_cost(earlier)->reached) return false;
  std::vector<double> executions;
  std::vector<double> seconds;
  for (const TraceCost& other : earlier) {
    executions.push_back(static_cast<double>(other.executions));
    seconds.push_back(other.seconds);
  }
  return stands_out(static_cast<double>(cost.executions), telling_executions, executions) ||
         stands_out(cost.seconds, telling_seconds, seconds);
}

}  // namespace coppice::detail
