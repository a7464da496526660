// Counts executions in the file PROBE_TALLY, and appends the name of each bug that fires to PROBE_LOG.
// A planted fault does not end the execution, so one run times them all and still measures coverage.
#include "probe.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <bitset>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

// Made from faults.toml. Returns the fault's name if its condition holds.
const char* fired_fault(int number, long long a, long long b, long long c);

extern "C" [[gnu::weak]] const char* __asan_get_report_description();

namespace {

void log_bug(const char* name, unsigned line = 0) {
  const char* path = std::getenv("PROBE_LOG");
  if (path == nullptr) return;
  const int log = open(path, O_WRONLY | O_APPEND);
  line == 0 ? dprintf(log, "%s\n", name) : dprintf(log, "%s:%u\n", name, line);
  close(log);
}

std::uint64_t* map_tally() {
  static std::uint64_t unread;
  const char* path = std::getenv("PROBE_TALLY");
  if (path == nullptr) return &unread;
  const int file = open(path, O_RDWR);
  void* tally = mmap(nullptr, sizeof unread, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  close(file);
  return static_cast<std::uint64_t*>(tally);
}

std::uint64_t* const executions = map_tally();

}  // namespace

extern "C" {

void probe_execution() { ++*executions; }

void probe_fault(int number, long long a, long long b, long long c) {
  static std::bitset<256> logged;
  const auto index = static_cast<std::size_t>(number);
  const char* name = logged[index] ? nullptr : fired_fault(number, a, b, c);
  if (name == nullptr) return;
  logged[index] = true;
  log_bug(name);
}

void __asan_on_error() { log_bug(__asan_get_report_description()); }

[[noreturn]] void __assert_fail(const char* condition, const char* file, unsigned line,
                                const char* /*function*/) noexcept {
  const char* slash = std::strrchr(file, '/');
  log_bug(slash != nullptr ? slash + 1 : file, line);
  dprintf(STDERR_FILENO, "%s:%u: Assertion `%s' failed.\n", file, line, condition);
  std::abort();
}

}  // extern "C"
