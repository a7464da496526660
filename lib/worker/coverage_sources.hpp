// Adds a coverage source to a worker, as the runner asks.
#pragma once

#include <memory>

#include "base/json.hpp"
#include "coverage/source.hpp"

namespace coppice::detail {

// `request` is null, or {"kind": one of source_kinds(), "modules": [WatchedModule, ...]}.
// Throws Error if the kind cannot work here.
std::unique_ptr<CoverageSource> make_coverage_source(const Json& request);

// Null unless coverage_question is set. Then {"libraries": [the files that are loaded], "unavailable": {kind:
// null, or the reason}}. Only the test binary can tell: its constructors may start threads, for one.
Json coverage_support();

}  // namespace coppice::detail
