// Names a trace by where it comes from, since that is where to change it.
#include "runner/budget/trace_words.hpp"

#include "base/failure_id.hpp"
#include "base/text.hpp"

namespace coppice::detail {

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
