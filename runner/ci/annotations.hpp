// The workflow commands that make GitHub show a run's failures and errors at their lines.
#pragma once

#include <string>
#include <vector>

#include "runner/ci/standings.hpp"
#include "runner/execute/property_run.hpp"

namespace coppice::detail {

// One line each, the most important first. Files are named relative to `top`, the top of the repository.
std::vector<std::string> annotations_of(const std::vector<PropertyRun>& runs, const Standings& standings,
                                        const std::string& top);

}  // namespace coppice::detail
