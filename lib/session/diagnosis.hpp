// Says what kind of failure a worker had, where, and which bug it is.
#pragma once

#include <optional>

#include "session/worker_process.hpp"

namespace coppice::detail {

// For a worker that died, or that said its execution failed. The failure has no input yet.
// Throws Error if the fault is in how the test is written.
// Of several leaks it takes the one whose identity is `sought`, or else one that is not known.
Failure diagnose(SessionContext& context, WorkerProcess& worker, const std::optional<Death>& death,
                 std::string_view sought = {});

// Whether many executions together can cause it. Then it would be blamed on every later input of its worker.
inline bool can_build_up(const Failure& failure) {
  return failure.kind == "memory" || failure.kind == "leak";
}

}  // namespace coppice::detail
