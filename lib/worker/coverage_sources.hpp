// Adds a coverage source to a worker, as the runner asks.
#pragma once

#include <memory>

#include "base/json.hpp"
#include "coverage/modules.hpp"
#include "coverage/source.hpp"
#include "coverage/watched_module.hpp"

namespace coppice::detail {

// Null for no kind. Throws Error if the kind cannot work here.
std::unique_ptr<CoverageSource> make_coverage_source(const BinaryCoverage& request);

// Lets the search see the operands of its memcmp and the like. The linker has done this for the executable.
void redirect_comparisons(const LoadedModule& library);

// Null unless coverage_question is set. Then {"libraries": [the files that are loaded], "unavailable": {kind:
// null, or the reason}}. Only the test binary can tell: its constructors may start threads, for one.
Json coverage_support();

}  // namespace coppice::detail
