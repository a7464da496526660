// Runs one property from start to end: replay, search and the record of both. It prints nothing itself.
#pragma once

#include "runner/execute/property_run.hpp"
#include "runner/plan/options.hpp"
#include "runner/project/archive.hpp"

namespace coppice::detail {

// A test that cannot be run as written gives a run whose status is `error`.
PropertyRun run_property(const TestBinary& binary, const PropertyInfo& property, const RunOptions& options,
                         Archive& archive, RunListener& listener);

}  // namespace coppice::detail
