// Spends a property's budget: decides how long to search, and from what.
#pragma once

#include "runner/execute/replay_phase.hpp"

namespace coppice::detail {

// Runs the stored corpus, whatever the budget, and then searches. Fills in the PropertyRun's
// budget, search and the progress of its traces.
void spend_budget(RunContext& context, const ReplayPhase& replay);

}  // namespace coppice::detail
