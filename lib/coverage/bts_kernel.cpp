// The real system calls behind BTS.
#include "coverage/bts_kernel.hpp"

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/files.hpp"

namespace coppice::detail {
namespace {

class LinuxBtsKernel final : public BtsKernel {
 public:
  std::optional<std::string> read_file(const std::string& path) override { return read_small_text(path); }

  int open_event(const perf_event_attr& attributes) override {
    perf_event_attr copy = attributes;  // The kernel may write to its size.
    return static_cast<int>(syscall(SYS_perf_event_open, &copy, 0, -1, -1, PERF_FLAG_FD_CLOEXEC));
  }

  void close_event(int event) override { close(event); }

  void* map(int event, std::size_t offset, std::size_t size) override {
    void* mapping =
        mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, event, static_cast<off_t>(offset));
    return mapping != MAP_FAILED ? mapping : nullptr;
  }

  void unmap(void* mapping, std::size_t size) override { munmap(mapping, size); }
  int enable(int event) override { return ioctl(event, PERF_EVENT_IOC_ENABLE, 0); }
  int disable(int event) override { return ioctl(event, PERF_EVENT_IOC_DISABLE, 0); }
};

}  // namespace

BtsKernel& linux_bts_kernel() {
  static LinuxBtsKernel kernel;
  return kernel;
}

}  // namespace coppice::detail
