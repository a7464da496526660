// The first phase of a run: the checked-in examples, then the stored failures of every branch.
#pragma once

#include <vector>

#include "runner/run/context.hpp"

namespace coppice::detail {

// No budget cuts it short. Reports what fails, and lists the checked-in traces in the PropertyRun.
std::vector<PassingInput> replay_known_inputs(RunContext& context);

}  // namespace coppice::detail
