// Examples and stored failures whose property or target no longer has that name. A property that this build
// compiles out has no orphans.
#pragma once

#include "runner/execute/context.hpp"

namespace coppice::detail {

// Each folder of examples that nothing would run is an error.
void find_orphaned_examples(RunContext& context);

// Takes over the open failures of a property that this one has replaced, or gives an error for one that it
// cannot run.
void adopt_orphaned_failures(RunContext& context);

}  // namespace coppice::detail
