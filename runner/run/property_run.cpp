// What a run's status is called, and how it ends a command.
#include "runner/run/property_run.hpp"

#include <algorithm>

#include "runner/cli/command.hpp"
#include "session/session.hpp"

namespace coppice::detail {

void ReportedTrace::advance(std::size_t frames_reached, const std::string& tree) {
  if (frames_reached == 0 || frames_reached < progress.frames_reached) return;
  if (frames_reached > progress.frames_reached || progress.closest.empty()) progress.closest = tree;
  progress.frames_reached = frames_reached;
}

std::optional<std::string> ReportedTrace::frame_missing_from(const TestBinary& binary) const {
  for (const std::string& name : frames) {
    if (std::find(binary.keyframes.begin(), binary.keyframes.end(), name) == binary.keyframes.end())
      return name;
  }
  return std::nullopt;
}

const char* status_name(RunStatus status) {
  constexpr const char* names[] = {"passed", "trace-lost", "failed", "error"};
  return names[static_cast<std::size_t>(status)];
}

const char* PropertyRun::verdict() const {
  return interrupted && status == RunStatus::passed ? "interrupted" : status_name(status);
}

int exit_status_of(const std::vector<PropertyRun>& runs) {
  RunStatus worst = RunStatus::passed;
  for (const PropertyRun& run : runs) worst = std::max(worst, run.status);
  if (worst == RunStatus::passed && interrupted()) return exit_interrupted;
  constexpr ExitStatus statuses[] = {exit_passed, exit_trace_lost, exit_failed, exit_error};
  return statuses[static_cast<std::size_t>(worst)];
}

}  // namespace coppice::detail
