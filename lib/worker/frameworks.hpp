// The test frameworks whose adapters are linked into this test binary.
#pragma once

#include <atomic>
#include <vector>

#include "coppice/detail/framework.hpp"

namespace coppice::detail {

const std::vector<Framework*>& frameworks();  // The first runs the cases.

// Returns false if a fixture has failed already.
bool divert_assertions();

extern std::atomic<unsigned> inputs_until_tidying;  // Zero for never.

// Called before each execution.
inline void tidy_frameworks_if_due(bool is_reported) {
  const unsigned left = inputs_until_tidying.load(std::memory_order_relaxed);
  if (left != 0) inputs_until_tidying.store(left - 1, std::memory_order_relaxed);
  if (left == 1 || is_reported) [[unlikely]]
    tidy_frameworks();
}

}  // namespace coppice::detail
