#include "protocol/memory_use.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace coppice::detail {

// This runs at moments that no seed decides, between a body and the reading of its coverage. So it uses no
// C++ template, of which the linker may have kept the user's instrumented copy.
MemoryUse memory_use(pid_t process) {
  char text[8192] = {};
  std::snprintf(text, sizeof text, "/proc/%d/status", process);
  const int file = open(text, O_RDONLY | O_CLOEXEC);
  if (file < 0) return {};
  const ssize_t count = read(file, text, sizeof text - 1);
  close(file);
  const auto bytes = [&](const char* field) -> std::uint64_t {
    const char* found = count > 0 ? strcasestr(text, field) : nullptr;
    return found == nullptr ? 0 : std::strtoull(found + std::strlen(field), nullptr, 10) * 1024;
  };
  const std::uint64_t now = bytes("RssAnon:");
  const std::uint64_t peak = bytes("VmHWM:");
  const std::uint64_t resident = bytes("VmRSS:");
  return {now, peak > resident ? now + (peak - resident) : now};
}

}  // namespace coppice::detail
