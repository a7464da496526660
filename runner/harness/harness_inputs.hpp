// A libFuzzer harness's seed corpus and dictionary.
#pragma once

#include "runner/run/context.hpp"

namespace coppice::detail {

// Runs every seed, outside the budget, and reports those that fail in a new way.
// Names the seeds and the lines of the dictionary that cannot be used.
void replay_seeds(RunContext& context);

void add_harness_inputs(RunContext& context, SearchPlan& plan);

}  // namespace coppice::detail
