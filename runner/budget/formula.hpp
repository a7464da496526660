// The arithmetic of an `auto` budget: from what traces cost to how long to search.
#pragma once

#include <optional>
#include <vector>

#include "corpus/traces.hpp"
#include "runner/run/options.hpp"

namespace coppice::detail {

// How many of a trace's latest costs count. Enough to outvote two lucky searches.
constexpr std::size_t recent_cost_count = 5;

// By seconds. Of two in the middle, the dearer.
std::optional<TraceCost> median_cost(std::vector<TraceCost> costs);

// The time for the warm search, after a fresh one that took `fresh`. A multiple of the cost caught hardly any
// more bugs in tests/bench/budget.
Seconds warm_budget(const Budget& budget, Seconds dearest_cost, Seconds fresh);

// The time that both searches are likely to take, given each trace's median cost or the lack of one.
Seconds expected_budget(const Budget& budget, const std::vector<std::optional<TraceCost>>& medians);

// Whether luck is an unlikely reason for the difference.
bool is_much_dearer(const TraceCost& cost, const std::vector<TraceCost>& earlier);

}  // namespace coppice::detail
