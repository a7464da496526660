// Prices traces by a fresh search, and holds the prices against earlier ones.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/execute/context.hpp"

namespace coppice::detail {

// What the dearest trace costs, by the fresh search or by its recent median.
struct Price {
  Seconds seconds{};
  std::string reason;      // Which trace, and what it cost.
  std::string comparison;  // A sentence on the base branch. Empty when there is none.
};

// `fresh` searched for the first `fresh.traces.size()` of the run's traces. Stores their costs, and warns of
// any that has become much dearer. `had_full_time` is false when a total budget or an option cut it short.
Price price_traces(RunContext& context, const SearchResult& fresh, bool had_full_time);

}  // namespace coppice::detail
