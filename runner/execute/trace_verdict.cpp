// Reports how far the search got along each trace that it did not finish.
#include "runner/execute/trace_verdict.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "runner/plan/trace.hpp"

namespace coppice::detail {

void judge_traces(RunContext& context) {
  PropertyRun& run = context.run;
  for (const ReportedTrace& trace : run.traces) {
    if (trace.reached() || trace.provisional) continue;
    const std::size_t reached = trace.progress.frames_reached;
    std::string text = concat(
        " was not reached: ", reached == 0 ? "" : concat("after \"", trace.frames[reached - 1], "\", "),
        "no input got to \"", trace.frames[reached], "\" (key-frame ", reached + 1, " of ",
        trace.frames.size(), ')');
    if (!trace.progress.closest.empty()) {
      text += "\n  The closest input: " + context.session.input_of(trace.progress.closest).compact();
    }
    text += concat(
        "\n  Give the search more time or a key-frame in between. If the code no longer goes this way, ",
        trace.is_checked_in() ? "edit the trace." : "`coppice forget` the failure.");
    context.recorder.warn(describe_trace(trace) + printable(text));
    if (context.options.require_traces && trace.is_checked_in())
      run.status = std::max(run.status, RunStatus::trace_lost);
  }
}

}  // namespace coppice::detail
