// The causes follow bts_init and bts_event_init in Linux's arch/x86/events/intel/bts.c, and perf_mmap in
// kernel/events/core.c.
#include "coverage/bts_errors.hpp"

#include <cerrno>
#include <cstring>

namespace coppice::detail {

std::string explain_missing_bts(BtsKernel& kernel) {
#if defined(__x86_64__)
  const std::string cpu = kernel.read_file("/proc/cpuinfo").value_or("");
#else
  const std::string cpu;
#endif
  const auto has = [&](const char* word) { return cpu.find(word) != std::string::npos; };
  if (!has("GenuineIntel")) {
    return "there is no intel_bts PMU, because this is not an Intel x86-64 processor. "
           "Choose another kind of coverage.";
  }
  if (has(" hypervisor")) {
    return "there is no intel_bts PMU, because this is a virtual machine. Use breakpoints, or run on bare "
           "metal.";
  }
  if (kernel.read_file("/sys/devices/system/cpu/vulnerabilities/meltdown") == "Mitigation: PTI") {
    return "there is no intel_bts PMU, because the kernel uses page-table isolation. "
           "Use breakpoints, or boot with pti=off, which leaves the machine open to Meltdown.";
  }
  return "there is no intel_bts PMU: the processor or the kernel lacks it, or /sys is not mounted. "
         "Use breakpoints.";
}

std::string explain_bts_open_error(BtsKernel& kernel, int error) {
  switch (error) {
    case EACCES: {
      const std::string level = kernel.read_file("/proc/sys/kernel/perf_event_paranoid").value_or("unknown");
      // The higher levels are Debian's and Ubuntu's own, and CAP_PERFMON does not pass them.
      return "kernel.perf_event_paranoid is " + level +
             ", and access was denied. Run `sudo sysctl kernel.perf_event_paranoid=1`, or grant " +
             (level == "2" ? "CAP_PERFMON." : "CAP_SYS_ADMIN.");
    }
    case EPERM:
      return "a seccomp filter or security policy forbids perf_event_open. "
             "In a container, add the capability CAP_PERFMON.";
    case EBUSY:
      return "Intel PT or LBR is in use, which excludes BTS. Stop the profiler that uses it, or use "
             "breakpoints.";
    case ENOSYS: return "the kernel was built without CONFIG_PERF_EVENTS. Use breakpoints.";
    case ENOENT:
    case ENODEV:
    case EOPNOTSUPP:
      return "the kernel lists the intel_bts PMU but does not support it here. Use breakpoints.";
    case EMFILE:
    case ENFILE: return "too many files are open. Raise `ulimit -n`.";
    case ENOMEM: return explain_bts_map_error(error);
    default: return explain_bts_call_error("perf_event_open", error);
  }
}

std::string explain_bts_map_error(int error) {
  switch (error) {
    case EPERM:
      return "the locked-memory limit leaves no room for the trace. "
             "Raise `ulimit -l` or kernel.perf_event_mlock_kb, or run fewer jobs.";
    case ENOMEM: return "the kernel has no memory for the trace. Free some, or run fewer jobs.";
    default: return explain_bts_call_error("mmap", error);
  }
}

std::string explain_bts_call_error(const char* call, int error) {
  return std::string(call) + " failed on the BTS event (" + std::strerror(error) + "). Use breakpoints.";
}

}  // namespace coppice::detail
