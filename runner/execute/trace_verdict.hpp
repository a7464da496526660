// Says what became of the traces.
#pragma once

#include "runner/execute/context.hpp"

namespace coppice::detail {

// A trace that nothing reached is a warning. One that is checked in loses the run where traces are required.
void judge_traces(RunContext& context);

}  // namespace coppice::detail
