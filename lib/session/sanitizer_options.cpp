#include "session/sanitizer_options.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr std::array option_variables{"ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS", "TSAN_OPTIONS"};

// An abort gives the worker's handler the stack. Leaks are sought input by input, and not at the end.
constexpr std::string_view required_options =
    ":color=never:print_summary=1:abort_on_error=1:halt_on_error=1:handle_abort=0:log_path=stderr"
    ":leak_check_at_exit=0:report_thread_leaks=0:atexit_sleep_ms=0:print_suppressions=0"
    ":stack_trace_format='    #%n %p (%m+%o)'";

constexpr std::uint64_t least_megabytes = 8;

// It must not use up the limit.
std::uint64_t most_megabytes(std::uint64_t memory_limit) {
  return std::clamp<std::uint64_t>(memory_limit >> 23, 1, 256);
}

}  // namespace

std::uint64_t Quarantine::megabytes(std::uint64_t memory_limit) const {
  return std::min(std::max(least_megabytes, 8 * (most_allocated_ >> 20)), most_megabytes(memory_limit));
}

// The sanitizer drains it in batches, so not all of it counts.
std::uint64_t Quarantine::allocation_room(std::uint64_t memory_limit) const {
  return megabytes(memory_limit) < most_megabytes(memory_limit) ? megabytes(memory_limit) << 19 : 0;
}

// The supervisor names the frames itself, far quicker. A sanitizer needs names only to match suppressions.
std::vector<std::string> sanitizer_options(const TestBinary& binary, std::uint64_t quarantine_megabytes) {
  const bool needs_names =
      binary.has_suppressions || std::ranges::any_of(option_variables, [&](const char* name) {
        return binary.variable(name).find("suppressions=") != std::string::npos;
      });
  std::vector<std::string> entries;
  for (const std::string name : option_variables) {
    entries.push_back(
        concat(name, "=print_stacktrace=0:",
               name == "ASAN_OPTIONS" ? concat("quarantine_size_mb=", quarantine_megabytes, ':') : "",
               binary.variable(name), required_options, ":symbolize=", needs_names ? '1' : '0'));
  }
  return entries;
}

}  // namespace coppice::detail
