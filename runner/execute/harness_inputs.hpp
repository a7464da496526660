// A test's seed corpus and dictionary.
#pragma once

#include "runner/execute/context.hpp"

namespace coppice::detail {

// Runs every seed of a harness, outside the budget, and reports those that fail in a new way.
// Names the seeds and the lines of the dictionary that cannot be used.
void replay_seeds(RunContext& context);

// Each seed becomes an input for each of the property's strings that can be it. Names those that fit none.
void add_seeds(RunContext& context, SearchPlan& plan, bool will_search);

void add_dictionary(RunContext& context, SearchPlan& plan);

}  // namespace coppice::detail
