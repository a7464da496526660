// The arithmetic of an `auto` budget: from what traces cost to how long to search.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "corpus/traces.hpp"
#include "runner/plan/options.hpp"

namespace coppice::detail {

// How much more of a total budget a property deserves for reaching changed code. A guess.
inline constexpr double weight_of_reaching = 4;

// How many of a trace's latest costs count. Enough to outvote two lucky searches.
constexpr std::size_t recent_cost_count = 5;

// By seconds. Of two in the middle, the dearer.
std::optional<TraceCost> median_cost(std::vector<TraceCost> costs);

// The time for the warm search, after a fresh one that took `fresh`.
Seconds warm_budget(const Budget& budget, Seconds dearest_cost, Seconds fresh);

// How many times its old cost a lost key-frame is given, and a trace through changed code.
inline constexpr std::uint64_t patience = 3;

// The search that a change needs in all, when `lines` of it run and `inputs` have reached its least run part
// in the time `searched`.
Seconds time_for_change(const Budget& budget, std::size_t lines, std::uint64_t inputs, Seconds searched);

// The search that a change needs while part of a function that inputs enter has not run.
Seconds time_for_missed_code(const Budget& budget);

// Whether the latter half of the search has added more than a hundredth to what it knows.
bool is_discovering(const SearchResult& search);

// The length of the next round, where the search seems to need `needed` in all.
Seconds next_round_time(Seconds searched, Seconds needed);

// The time that both searches are likely to take on unchanged code, given each trace's median cost or the
// lack of one.
Seconds expected_budget(const Budget& budget, const std::vector<std::optional<TraceCost>>& medians);

// Whether luck is an unlikely reason for the difference.
bool is_much_dearer(const TraceCost& cost, const std::vector<TraceCost>& earlier);

}  // namespace coppice::detail
