// Spends a property's budget: decides how long to search, and from what.
#pragma once

#include <vector>

#include "runner/run/context.hpp"

namespace coppice::detail {

// Comes after the replay, whose time counts against a fixed or a total budget. Fills in the PropertyRun's
// budget, search and the progress of its traces.
void spend_budget(RunContext& context, const std::vector<PassingInput>& replayed);

}  // namespace coppice::detail
