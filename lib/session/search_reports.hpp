// A search's two messages: the plan that goes to a worker, and the reports that come back.
#pragma once

#include "session/search_plan.hpp"
#include "session/session.hpp"

namespace coppice::detail {

// What one worker does of a plan.
struct Assignment {
  std::uint64_t seed = 0;
  std::optional<std::uint64_t> runs;
  std::vector<std::string> stored;  // The examples first.
  std::size_t example_count = 0;
  bool expects_failures = false;
};

Json search_request(const SearchPlan& plan, const SessionOptions& options, const Assignment& assignment);

std::vector<CorpusInput> entries_in(const Json& report);

// Adds a worker's final counts, from the last report that it made. `executions_before` are those of the
// workers that came before it, and `start` is when the search began.
void add_report(SearchResult& result, const Json& report, std::uint64_t executions_before,
                Clock::time_point start);

}  // namespace coppice::detail
