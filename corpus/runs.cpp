// Records runs, and keeps only the latest.
#include "corpus/runs.hpp"

#include "base/text.hpp"
#include "corpus/database.hpp"

namespace coppice::detail {

void RunTable::record(const RunRecord& run) {
  Transaction transaction(database_);
  Query(database_, "REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
      .with(run.key, timestamp_now(), run.revision, run.status, run.budget_seconds, run.search_seconds,
            run.executions, run.replayed, run.coverage, run.corpus_size, run.details.compact())
      .run();
  trim(run.key);
  transaction.commit();
}

std::vector<RunRecord> RunTable::recent(const PropertyKey& key, std::size_t limit) const {
  Query rows(
      database_,
      "SELECT commit_hash, changes, branch, status, budget_seconds, search_seconds, executions, replayed, "
      "coverage, corpus_size, details, recorded_at FROM runs WHERE target = ? AND property = ? "
      "ORDER BY recorded_at DESC LIMIT ?");
  std::vector<RunRecord> runs;
  for (rows.with(key, limit); rows.next();) {
    runs.push_back({key, rows.revision(), rows.text(), rows.real(), rows.real(), rows.count(), rows.count(),
                    rows.count(), rows.count(), rows.json(), rows.integer()});
  }
  return runs;
}

bool RunTable::have_met(const PropertyKey& a, const PropertyKey& b) const {
  constexpr const char* revisions =
      "SELECT commit_hash, changes FROM runs WHERE target = ? AND property = ? AND status != 'error'";
  return Query(database_, concat(revisions, " INTERSECT ", revisions)).with(a, b).next();
}

void RunTable::trim(const PropertyKey& key) {
  keep_first_rows(database_, "runs", key, "recorded_at DESC", max_runs);
}

}  // namespace coppice::detail
