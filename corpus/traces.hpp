// Traces recorded from failures, and what reaching any trace has cost.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/revision.hpp"

namespace coppice::detail {

class Database;
class History;
struct Failure;

struct StoredTrace {
  std::string origin;  // The hash of the failure, which has at most one trace.
  std::vector<std::string> frames;
  bool confirmed = false;  // A passing run has reached it.
};

struct TraceCost {
  Revision revision;
  double seconds = 0;
  std::uint64_t executions = 0;
  bool reached = false;       // If not, the cost is what was spent before giving up.
  Timestamp recorded_at = 0;  // Set by the store.
};

class TraceTable {
 public:
  static constexpr std::size_t max_costs = 2000;  // For each property.

  explicit TraceTable(Database& database) : database_(database) {}

  // Replaces the trace of the same origin, except that a provisional one never replaces a confirmed one.
  // To confirm a trace, save it again with the frames that the fixed code reaches.
  void save(const PropertyKey& key, const StoredTrace& trace);
  std::vector<StoredTrace> of(const PropertyKey& key) const;
  std::optional<StoredTrace> of_failure(const Failure& failure) const;

  // One for each failure, by its present hash, and the confirmed ones that were pulled without theirs.
  std::vector<StoredTrace> in_use(const PropertyKey& key) const;

  // Costs go by the frames alone, so checked-in traces have them too.
  void record_cost(const PropertyKey& key, const std::vector<std::string>& frames, const TraceCost& cost);

  // The newest that `history` includes, newest first. History::of_base gives those of the base.
  std::vector<TraceCost> recent_costs(const PropertyKey& key, const std::vector<std::string>& frames,
                                      const History& history, std::size_t limit) const;

  void trim(const PropertyKey& key);  // Drops the costs beyond the bound.

 private:
  Database& database_;
};

}  // namespace coppice::detail
