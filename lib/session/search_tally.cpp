#include "session/search_tally.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_history = 100;

void add_trace(TraceProgress& trace, const message::Report::Progress& more, const Outset& outset) {
  if (more.frames > trace.frames_reached) {
    trace.frames_reached = more.frames;
    trace.closest = more.closest;
  }
  if (!more.reached) return;
  const Seconds after = Clock::time_point(*more.reached) - outset.clock_start;
  if (trace.reached_after && *trace.reached_after <= after) return;
  trace.reached_after = after;
  trace.reached_after_executions = outset.executions + more.executions;
}

}  // namespace

void add_worker(SearchResult& result, const Status& status, const message::Report& report,
                const Outset& outset) {
  result.executions += status.executions;
  result.discarded += status.discarded;
  result.known_hits += status.known_hits;
  result.add(report.counts);
  for (std::size_t i = 0; i < std::min(result.traces.size(), report.traces.size()); ++i)
    add_trace(result.traces[i], report.traces[i], outset);
}

void ProgressHistory::add(const SearchProgress& progress) {
  if (++offered_ % stride_ != 0) return;
  samples_.push_back(progress);
  if (samples_.size() < max_history) return;
  std::erase_if(samples_, [odd = false](const SearchProgress&) mutable { return odd = !odd; });
  stride_ *= 2;
}

}  // namespace coppice::detail
