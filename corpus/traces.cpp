// Stores traces and their costs.
#include "corpus/traces.hpp"

#include <algorithm>
#include <iterator>

#include "corpus/database.hpp"
#include "corpus/history.hpp"

namespace coppice::detail {

void TraceTable::save(const PropertyKey& key, const StoredTrace& trace) {
  Transaction transaction(database_);
  Query(database_,
        "INSERT INTO traces VALUES (?1, ?2, ?3, ?4, ?5, ?6) "
        "ON CONFLICT DO UPDATE SET confirmed = ?4, saved_at = ?5, frames = ?6 WHERE ?4 >= confirmed")
      .with(key, trace.origin, trace.confirmed, timestamp_now(), trace.frames)
      .run();
  transaction.commit();
}

std::vector<StoredTrace> TraceTable::of(const PropertyKey& key) const {
  Query rows(
      database_,
      "SELECT origin, frames, confirmed FROM traces WHERE target = ? AND property = ? ORDER BY origin");
  std::vector<StoredTrace> traces;
  for (rows.with(key); rows.next();) traces.push_back({rows.text(), rows.texts(), rows.integer() != 0});
  return traces;
}

std::optional<StoredTrace> TraceTable::of_failure(const Failure& failure) const {
  const std::vector<std::string> hashes = failure.hashes();
  const auto rank = [&](const StoredTrace& trace) {
    return std::pair(trace.confirmed, trace.origin == failure.hash);
  };
  std::optional<StoredTrace> best;
  for (const StoredTrace& trace : of(failure.key)) {
    const bool belongs = std::find(hashes.begin(), hashes.end(), trace.origin) != hashes.end();
    if (belongs && (!best || rank(trace) > rank(*best))) best = trace;
  }
  return best;
}

std::vector<StoredTrace> TraceTable::in_use(const PropertyKey& key) const {
  std::vector<StoredTrace> traces;
  std::vector<StoredTrace> pulled = of(key);
  for (const Failure& failure : FailureTable(database_).of(key)) {
    if (const auto trace = of_failure(failure))
      traces.push_back({failure.hash, trace->frames, trace->confirmed});
    for (const std::string& hash : failure.hashes())
      std::erase_if(pulled, [&](const StoredTrace& trace) { return trace.origin == hash; });
  }
  std::ranges::copy_if(pulled, std::back_inserter(traces), &StoredTrace::confirmed);
  return traces;
}

void TraceTable::record_cost(const PropertyKey& key, const std::vector<std::string>& frames,
                             const TraceCost& cost) {
  Transaction transaction(database_);
  Query(database_, "REPLACE INTO costs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
      .with(key, timestamp_now(), frames, cost.revision, cost.seconds, cost.executions, cost.reached)
      .run();
  trim(key);
  transaction.commit();
}

std::vector<TraceCost> TraceTable::recent_costs(const PropertyKey& key,
                                                const std::vector<std::string>& frames,
                                                const History& history, std::size_t limit) const {
  Query rows(database_,
             "SELECT commit_hash, changes, branch, seconds, executions, reached, recorded_at FROM costs "
             "WHERE target = ? AND property = ? AND frames = ? ORDER BY recorded_at DESC");
  std::vector<TraceCost> costs;
  for (rows.with(key, frames); costs.size() < limit && rows.next();) {
    TraceCost cost{rows.revision(), rows.real(), rows.count(), rows.integer() != 0, rows.integer()};
    if (history.includes(cost.revision)) costs.push_back(std::move(cost));
  }
  return costs;
}

void TraceTable::trim(const PropertyKey& key) {
  keep_first_rows(database_, "costs", key, "recorded_at DESC, frames DESC", max_costs);
}

}  // namespace coppice::detail
