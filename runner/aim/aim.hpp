// Aims the search at the lines that changed since the merge base.
#pragma once

#include "runner/run/context.hpp"

namespace coppice::detail {

// Before the warm search: fills in the plan's aim.
void aim_at_changes(RunContext& context, SearchPlan& plan);

// After it: fills in the run's changes.
void report_changes(RunContext& context, const SearchPlan& plan, const SearchResult& result);

// How much more of a total budget a property deserves for reaching changed code. 1 if it does not.
// The first goes by the property's last run on this branch. The second replays its stored corpus to find out,
// and so also knows on a branch's first run.
double change_weight(Archive& archive, const PropertyKey& key);
double probe_change_weight(RunContext& context);

}  // namespace coppice::detail
