// Reasons why a search that found no failure still does not count as a pass.
#pragma once

#include <string>
#include <vector>

#include "session/search_plan.hpp"

namespace coppice::detail {

// Whether too few inputs have run to tell a starved assumption, or a label below its share, from bad luck.
bool needs_more_inputs(const SearchResult& result);

// A filter or an assumption that starved, labels below their required share, and rules that cannot run.
// Each is an error.
std::vector<std::string> shortcomings(const SearchResult& result);

// A note on each other rule that never ran.
std::vector<std::string> idle_rules(const SearchResult& result);

// What a verdict rests on, as a sentence without its full stop.
std::string count_inputs(std::uint64_t replayed, const SearchResult& result);

}  // namespace coppice::detail
