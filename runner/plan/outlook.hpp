// What is known of a property's traces before it runs, from the examples and the database alone.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "corpus/history.hpp"
#include "corpus/store.hpp"
#include "runner/plan/options.hpp"
#include "runner/plan/trace.hpp"

namespace coppice::detail {

struct KnownTrace : ReportedTrace {
  std::vector<TraceCost> costs{};  // The recent ones, newest first.
};

// It passes over an example that does not load, which a run reports.
std::vector<KnownTrace> checked_in_traces(const std::string& examples_root, const PropertyKey& key);

// Adds the recorded traces that fit `binary`, if that is at hand, and the costs of all.
void add_stored_knowledge(std::vector<KnownTrace>& traces, const PropertyKey& key, const Store& store,
                          const History& history, const TestBinary* binary);

// On unchanged code.
Seconds next_budget(const Budget& budget, const std::vector<KnownTrace>& traces);

}  // namespace coppice::detail
