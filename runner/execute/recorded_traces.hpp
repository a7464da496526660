// The life of a trace that was recorded from a failure: provisional while the bug lives, then confirmed,
// whole or cut to what the fixed code reaches.
#pragma once

#include <vector>

#include "runner/execute/context.hpp"

namespace coppice::detail {

// After the replay. Adds the database's traces to the run's, the provisional ones last, and confirms any that
// a passing input reached.
void add_recorded_traces(RunContext& context, const std::vector<PassingInput>& replayed);

// After a search that found no failure. Confirms or cuts the provisional traces.
void settle_recorded_traces(RunContext& context, const std::vector<PassingInput>& replayed);

// The longest subsequence of `trace` that `events` reach.
Trace frames_still_reached(const Trace& trace, const std::vector<std::string>& events);

}  // namespace coppice::detail
