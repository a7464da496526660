// Runs as JSON, for --json and for the database.
#pragma once

#include <vector>

#include "base/json.hpp"
#include "runner/run/property_run.hpp"

namespace coppice::detail {

Json json_report(const std::vector<PropertyRun>& runs);

// What the database keeps of a run beside its counts.
Json run_details(const PropertyRun& run);

inline Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace coppice::detail
