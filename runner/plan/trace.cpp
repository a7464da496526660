// Names a trace by where it comes from, since that is where to change it.
#include "runner/plan/trace.hpp"

#include <algorithm>
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/system/json_fields.hpp"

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

Json trace_json(const ReportedTrace& trace) {
  return Json::object({{"frames", Json::array_of(trace.frames)},
                       {"reached", trace.reached()},
                       {"frames_reached", trace.progress.frames_reached},
                       {"reached_after_executions", trace.progress.reached_after_executions},
                       {"reached_after_seconds", seconds_or_null(trace.progress.reached_after)},
                       {"example", text_or_null(trace.example_path)},
                       {"failure", text_or_null(short_id(trace.failure_hash))},
                       {"provisional", trace.provisional}});
}

std::string describe_frames(const Trace& frames) { return printable(join(frames, " > ")); }

std::string describe_trace(const ReportedTrace& trace) {
  return "the trace of " + (trace.is_checked_in() ? printable(trace.example_path)
                                                  : "stored failure " + short_id(trace.failure_hash));
}

std::string describe_cost(const TraceCost& cost) {
  return concat(cost.reached ? "" : "over ", format_duration(Seconds(cost.seconds)), " (",
                plural(cost.executions, "execution"), ')');
}

}  // namespace coppice::detail
