// Runs as JSON, for --json and for the database.
#pragma once

#include <functional>
#include <vector>

#include "base/json.hpp"
#include "runner/execute/property_run.hpp"

namespace coppice::detail {

Json json_report(const std::vector<PropertyRun>& runs);

// Runs a command that fills in a report, and writes that to `path` if there is one. So is an Error, since an
// earlier run's file would mislead. Returns the exit status.
int with_json_report(const std::optional<std::string>& path, const std::function<int(Json&)>& command);

}  // namespace coppice::detail
