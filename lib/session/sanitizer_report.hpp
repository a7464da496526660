// Reads the reports that sanitizers print in a worker, which runs them with their own symbolizer off.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "session/worker_process.hpp"

namespace coppice::detail {

struct SanitizerReport {
  std::size_t start = 0;  // Within the output.
  std::string headline;
  std::string bug;  // What kind of error it is, without what varies from input to input.
};

struct Leak {
  std::string headline;
  std::vector<CodePoint> allocated_at;
};

// The last one in a worker's output.
std::optional<SanitizerReport> find_sanitizer_report(std::string_view output);

// The blocks that no other leaked block points to. If there are none, as in a cycle, all of them.
std::vector<Leak> leaks_in(std::string_view report);

// With the user's frames in place of addresses, and without the summary and the shadow memory.
std::string readable_report(SessionContext& context, std::string_view report);

}  // namespace coppice::detail
