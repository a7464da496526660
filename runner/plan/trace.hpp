// A trace of key-frames, how far a run got along it, and how it reads in every report.
#pragma once

#include <string>

#include "corpus/traces.hpp"
#include "session/search_plan.hpp"
#include "session/test_binary.hpp"

namespace coppice::detail {

struct ReportedTrace {
  Trace frames;
  std::string example_path;    // Of one that is checked in.
  TraceProgress progress;      // Any input counts as reaching a frame, but the cost is the fresh search's.
  std::string failure_hash{};  // Of one that was recorded from a failure.
  bool provisional = false;    // No passing run has reached it yet.

  bool reached() const { return progress.frames_reached == frames.size(); }
  bool is_checked_in() const { return failure_hash.empty(); }
  void advance(std::size_t frames_reached, const std::string& tree);  // Keeps the input that got furthest.
  std::optional<std::string> frame_missing_from(const TestBinary& binary) const;
};

Json trace_json(const ReportedTrace& trace);

// These are printable.
std::string describe_frames(const Trace& frames);        // "elected > cut off > re-elected"
std::string describe_trace(const ReportedTrace& trace);  // "the trace of regressions/a/b/c.json"
std::string describe_cost(const TraceCost& cost);        // "1.2s (34,567 executions)", or "over 30s (...)"

}  // namespace coppice::detail
