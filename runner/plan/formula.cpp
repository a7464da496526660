// One search's cost is a sample from a long-tailed distribution, so no decision rests on a small difference.
#include "runner/plan/formula.hpp"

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

// A bug in one input of 200 escapes this many less than once in a hundred times.
constexpr double least_inputs = 1000;

// Inputs a second, for each changed line. A change at this rate gets the whole cap, and a faster one less by
// the cube root: each further input is less likely to show a bug, but it is also cheaper.
constexpr double rate_for_whole_cap = 2;
constexpr std::size_t most_counted_lines = 27;  // A large change always has some part that is seldom run.

constexpr double missed_code_share = 1.0 / 12;  // Of the cap.

// A round ends by saving the corpus, so it should not be short. Code that was only just reached will be run
// far more often from now on, so it should not be long.
constexpr double shortest_round = 0.25;
constexpr double longest_round = 1;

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

Seconds time_for_change(const Budget& budget, std::size_t lines, std::uint64_t inputs, Seconds searched) {
  const double rate = static_cast<double>(inputs) / searched.count();
  const auto size = static_cast<double>(std::clamp<std::size_t>(lines, 1, most_counted_lines));
  return std::max(Seconds(least_inputs / rate), budget.cap * std::cbrt(size * rate_for_whole_cap / rate));
}

Seconds time_for_missed_code(const Budget& budget) { return budget.cap * missed_code_share; }

bool is_discovering(const SearchResult& search) {
  std::uint64_t at_half_time = 0;
  for (const Discovery& discovery : search.discoveries) {
    if (discovery.elapsed <= search.elapsed / 2) at_half_time = discovery.points;
  }
  return !search.discoveries.empty() && search.discoveries.back().points > at_half_time + at_half_time / 100;
}

Seconds next_round_time(Seconds searched, Seconds needed) {
  return std::clamp(needed - searched, searched * shortest_round, searched * longest_round);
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
