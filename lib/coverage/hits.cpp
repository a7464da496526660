#include "coverage/hits.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace coppice::detail {

COPPICE_AT_EVERY_EDGE constinit Hits hits;

// Plain system calls, since a sanitizer's versions may not be ready.
void* map_sparse(std::size_t bytes) {
  const long address = syscall(SYS_mmap, nullptr, bytes, long{PROT_READ | PROT_WRITE},
                               long{MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE}, -1L, 0L);
  if (address == -1) {
    constexpr char complaint[] = "coppice: there is no address space left for coverage; raise `ulimit -v`\n";
    syscall(SYS_write, long{STDERR_FILENO}, complaint, sizeof complaint - 1);
    _exit(2);
  }
  syscall(SYS_madvise, address, bytes, long{MADV_NOHUGEPAGE});
  return reinterpret_cast<void*>(address);
}

void Hits::reserve(std::uint32_t slot_count) {
  slot_count_ = slot_count;
  counters_ = static_cast<std::uint32_t*>(map_sparse((slot_count + max_touched) * sizeof(std::uint32_t)));
  touched_ = counters_ + slot_count;
}

}  // namespace coppice::detail
