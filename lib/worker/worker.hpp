// The test binary in its role as a worker.
#pragma once

namespace coppice::detail {

// If a supervisor started this process, serves it and then ends the process. Otherwise returns.
void serve_if_worker();

}  // namespace coppice::detail
