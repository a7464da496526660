// The page that GitHub shows for a step. CTest starts a runner for each property, and they write one summary
// between them.
#pragma once

#include <string>
#include <vector>

#include "runner/ci/standings.hpp"
#include "runner/execute/property_run.hpp"

namespace coppice::detail {

// Keeps whatever else the step wrote to `path`. Throws Error when it cannot be written.
void add_to_step_summary(const std::string& path, const std::vector<PropertyRun>& runs,
                         const Standings& standings);

}  // namespace coppice::detail
