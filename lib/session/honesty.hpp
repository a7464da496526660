// Reasons why a search that found no failure still does not count as a pass.
#pragma once

#include <string>
#include <vector>

#include "session/search_plan.hpp"

namespace coppice::detail {

// Whether every input was discarded, but too few were tried to tell starvation from bad luck.
bool needs_more_inputs(const SearchResult& result);

// A filter or an assumption that starved, and labels below their required share. Each is an error.
std::vector<std::string> shortcomings(const SearchResult& result);

// What a verdict rests on, as a sentence without its full stop.
std::string count_inputs(std::uint64_t replayed, const SearchResult& result);

}  // namespace coppice::detail
