// How traces and their costs read in every report. All of it is printable.
#pragma once

#include <string>

#include "corpus/traces.hpp"
#include "runner/run/property_run.hpp"

namespace coppice::detail {

std::string describe_frames(const Trace& frames);        // "elected > cut off > re-elected"
std::string describe_trace(const ReportedTrace& trace);  // "the trace of regressions/a/b/c.json"
std::string describe_cost(const TraceCost& cost);        // "1.2s (34,567 executions)", or "over 30s (...)"

}  // namespace coppice::detail
