// The private memory of a process, which is what MEMORY_LIMIT bounds. The shared tree heap is not in it.
#pragma once

#include <sys/types.h>

#include <cstdint>

namespace coppice::detail {

struct MemoryUse {
  std::uint64_t now = 0;
  std::uint64_t peak = 0;
};

MemoryUse memory_use(pid_t process);  // Zero for one that is gone.

}  // namespace coppice::detail
