// Gathers traces as a run would, without running anything.
#include "runner/plan/outlook.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/example.hpp"
#include "runner/plan/formula.hpp"

namespace coppice::detail {

std::vector<KnownTrace> checked_in_traces(const std::string& examples_root, const PropertyKey& key) {
  std::vector<KnownTrace> traces;
  if (examples_root.empty()) return traces;
  for (const std::string& path : example_paths(examples_root, key.target, key.property)) {
    try {
      KnownTrace trace;
      trace.frames = read_example(path).trace;
      trace.example_path = path;
      if (!trace.frames.empty()) traces.push_back(std::move(trace));
    } catch (const Error&) {
      continue;
    }
  }
  return traces;
}

void add_stored_knowledge(std::vector<KnownTrace>& traces, const PropertyKey& key, const Store& store,
                          const History& history, const TestBinary* binary) {
  for (const StoredTrace& stored : store.traces().in_use(key)) {
    const auto same = [&](const KnownTrace& other) {
      return !other.provisional && other.frames == stored.frames;
    };
    if (stored.frames.empty() || std::any_of(traces.begin(), traces.end(), same)) continue;
    KnownTrace trace;
    trace.frames = stored.frames;
    trace.failure_hash = stored.origin;
    trace.provisional = !stored.confirmed;
    if (binary == nullptr || !trace.frame_missing_from(*binary)) traces.push_back(std::move(trace));
  }
  for (KnownTrace& trace : traces)
    trace.costs = store.traces().recent_costs(key, trace.frames, history, recent_cost_count);
}

Seconds next_budget(const Budget& budget, const std::vector<KnownTrace>& traces) {
  std::vector<std::optional<TraceCost>> medians;
  for (const KnownTrace& trace : traces) {
    if (!trace.provisional) medians.push_back(median_cost(trace.costs));
  }
  return expected_budget(budget, medians);
}

}  // namespace coppice::detail
