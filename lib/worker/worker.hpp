// The test binary in its role as a worker.
#pragma once

namespace coppice::detail {

// If a supervisor started this process, serves it and returns true. The caller then returns from main(), so
// that the worker ends in order.
bool serve_if_worker();

}  // namespace coppice::detail
