// A provisional trace may need its bug, so it guides only the warm search and never sets a budget.
#include "runner/execute/recorded_traces.hpp"

#include <algorithm>
#include <utility>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/plan/trace.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

bool holds(const std::vector<std::string>& names, const std::string& name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

void add_unless_listed(PropertyRun& run, ReportedTrace trace) {
  const auto same = [&](const ReportedTrace& other) { return other.frames == trace.frames; };
  if (!trace.frames.empty() && std::none_of(run.traces.begin(), run.traces.end(), same))
    run.traces.push_back(std::move(trace));
}

void confirm(RunContext& context, ReportedTrace& trace, const Trace& frames) {
  const bool saved = context.archive.write([&](Store& store) {
    store.traces().save(context.run.key(), {trace.failure_hash, frames, true});
  });
  const std::string id = short_id(trace.failure_hash);
  const auto& flags = context.archive.command_flags();
  if (frames.empty()) {
    context.recorder.note(
        concat("The fixed code reaches nothing of ", describe_trace(trace), ", so it is dropped."));
  } else {
    context.recorder.note(concat(
        "Confirmed ", describe_trace(trace),
        frames == trace.frames ? ""
                               : concat(", cut to the ", frames.size(), " of its ", trace.frames.size(),
                                        " key-frames that the fixed code reaches"),
        ": ", describe_frames(frames),
        saved && flags ? "\n  Check it in: " + pasteable({"promote", id}, *flags) : ""));
  }
  trace.frames = frames;
  trace.progress.frames_reached = frames.size();
  trace.provisional = false;
}

bool fits_binary(RunContext& context, const ReportedTrace& trace) {
  const std::optional<std::string> missing = trace.frame_missing_from(context.binary);
  if (missing) {
    context.recorder.note(concat("The trace of stored failure ", short_id(trace.failure_hash),
                                 " is stale here, and is kept: this binary has no key-frame \"",
                                 printable(*missing), '"'));
  }
  return !missing;
}

// Code from another branch is no fix, and must not cut the trace for the branch that has the bug.
bool failed_on_this_line(RunContext& context, const ReportedTrace& trace) {
  bool failed_here = false;
  context.archive.read([&](Store& store) {
    const FailureTable failures = store.failures();
    for (const Failure& failure : failures.of(context.run.key())) {
      if (failure.hash == trace.failure_hash)
        failed_here = context.archive.history().judge(failures.outcomes(failure)).failed_here;
    }
  });
  return failed_here;
}

// The search gives a prefix. The old input may do better, by going round a key-frame that needed the bug.
Trace cut(const ReportedTrace& trace, const std::vector<PassingInput>& replayed) {
  Trace longest = trace.frames;
  longest.resize(trace.progress.frames_reached);
  for (const PassingInput& input : replayed) {
    if (Trace frames = frames_still_reached(trace.frames, input.events); frames.size() > longest.size())
      longest = std::move(frames);
  }
  return longest;
}

}  // namespace

Trace frames_still_reached(const Trace& trace, const std::vector<std::string>& events) {
  std::vector<Trace> longest(trace.size() + 1);  // For each prefix of the trace, over the events so far.
  for (const std::string& event : events) {
    for (std::size_t i = trace.size(); i > 0; --i) {
      if (trace[i - 1] != event) continue;
      Trace extended = longest[i - 1];
      extended.push_back(event);
      for (std::size_t j = i; j < longest.size() && longest[j].size() < extended.size(); ++j)
        longest[j] = extended;
    }
  }
  return longest.back();
}

void add_recorded_traces(RunContext& context, const std::vector<PassingInput>& replayed) {
  PropertyRun& run = context.run;
  std::vector<StoredTrace> stored;
  context.archive.read([&](Store& store) { stored = store.traces().in_use(run.key()); });

  std::vector<ReportedTrace> provisional;
  for (const StoredTrace& recorded : stored) {
    const auto is_origin = [&](const PassingInput& input) { return input.failure_hash == recorded.origin; };
    const bool still_fails = std::none_of(replayed.begin(), replayed.end(), is_origin) &&
                             !holds(run.stale, short_id(recorded.origin));
    ReportedTrace trace;
    trace.frames = recorded.frames;
    trace.failure_hash = recorded.origin;
    trace.provisional = !recorded.confirmed;
    if ((trace.provisional && still_fails) || !fits_binary(context, trace)) continue;
    for (const PassingInput& input : replayed)
      trace.advance(frames_reached(trace.frames, input.events), input.tree);
    if (trace.provisional && trace.reached()) confirm(context, trace, recorded.frames);
    if (trace.provisional) {
      provisional.push_back(std::move(trace));
    } else {
      add_unless_listed(run, std::move(trace));
    }
  }
  run.traces.insert(run.traces.end(), provisional.begin(), provisional.end());
}

void settle_recorded_traces(RunContext& context, const std::vector<PassingInput>& replayed) {
  PropertyRun& run = context.run;
  for (ReportedTrace& trace : std::exchange(run.traces, {})) {
    if (trace.provisional && run.search.executions > 0 &&
        (trace.reached() || failed_on_this_line(context, trace)))
      confirm(context, trace, cut(trace, replayed));
    if (trace.is_checked_in()) {
      run.traces.push_back(std::move(trace));
    } else {
      add_unless_listed(run, std::move(trace));
    }
  }
}

}  // namespace coppice::detail
