// Changes the protection of the pages under a range of this process's addresses.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include "coverage/modules.hpp"

namespace coppice::detail {

inline std::uint64_t page_start(std::uint64_t address) {
  return address - address % static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE));
}

// Sets errno when it returns false.
inline bool protect_pages(AddressRange range, int protection) {
  const std::uint64_t first = page_start(range.begin);
  return mprotect(reinterpret_cast<void*>(first), range.end - first, protection) == 0;
}

// The pages stay executable, because other threads may be running them. Writes stay private to the process.
inline bool make_code_writable(AddressRange range) {
  return protect_pages(range, PROT_READ | PROT_WRITE | PROT_EXEC);
}

}  // namespace coppice::detail
