// Runs one property from start to end: replay, search and the record of both. It prints nothing itself.
#pragma once

#include "runner/run/archive.hpp"
#include "runner/run/options.hpp"
#include "runner/run/property_run.hpp"

namespace coppice::detail {

// A test that cannot be run as written gives a run whose status is `error`.
PropertyRun run_property(const TestBinary& binary, const PropertyInfo& property, const RunOptions& options,
                         Archive& archive, RunListener& listener);

}  // namespace coppice::detail
