// The arithmetic of an `auto` budget: from what traces cost to how long to search.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "corpus/traces.hpp"
#include "runner/run/options.hpp"

namespace coppice::detail {

// How many of a trace's latest costs count. Enough to outvote two lucky searches.
constexpr std::size_t recent_cost_count = 5;

// By seconds. Of two in the middle, the dearer.
std::optional<TraceCost> median_cost(std::vector<TraceCost> costs);

// The time for the warm search, after a fresh one that took `fresh`.
Seconds warm_budget(const Budget& budget, Seconds dearest_cost, Seconds fresh);

// How many inputs must reach each part of a change.
std::uint64_t wanted_runs(const Budget& budget);

// The time for another round, when searching for `searched` has given `runs` of those.
Seconds further_time(Seconds searched, std::uint64_t runs, std::uint64_t wanted);

// The time that both searches are likely to take on unchanged code, given each trace's median cost or the
// lack of one.
Seconds expected_budget(const Budget& budget, const std::vector<std::optional<TraceCost>>& medians);

// Whether luck is an unlikely reason for the difference.
bool is_much_dearer(const TraceCost& cost, const std::vector<TraceCost>& earlier);

}  // namespace coppice::detail
