// The system calls that BTS needs, and no logic. Tests put a single-stepping kernel in their place.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

struct perf_event_attr;

namespace coppice::detail {

// A call that fails returns -1 or null, and sets errno.
class BtsKernel {
 public:
  virtual ~BtsKernel() = default;

  virtual std::optional<std::string> read_file(const std::string& path) = 0;
  virtual int open_event(const perf_event_attr& attributes) = 0;  // For the calling thread, on any CPU.
  virtual void close_event(int event) = 0;
  virtual void* map(int event, std::size_t offset, std::size_t size) = 0;  // Shared and writable.
  virtual void unmap(void* mapping, std::size_t size) = 0;
  virtual int enable(int event) = 0;
  virtual int disable(int event) = 0;
};

BtsKernel& linux_bts_kernel();

}  // namespace coppice::detail
