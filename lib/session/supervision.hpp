// Supervises the workers of one search, from the first execution to the last report.
#pragma once

#include "session/worker_process.hpp"

namespace coppice::detail {

// The bugs that it finds become known to the context.
SearchResult supervise_search(SessionContext& context, const SearchPlan& plan);

}  // namespace coppice::detail
