// The latest runs of each property, for reports and for sharing out budgets.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/revision.hpp"

namespace coppice::detail {

class Database;

struct RunRecord {
  PropertyKey key;
  Revision revision;
  std::string status;  // "passed", "skipped", "interrupted", "failed", "error" or "trace-lost".
  double budget_seconds = 0;
  double search_seconds = 0;
  std::uint64_t executions = 0;
  std::uint64_t replayed = 0;
  std::uint64_t coverage = 0;
  std::uint64_t corpus_size = 0;
  Json details = Json::object();  // Coverage over time, labels, changed lines.
  Timestamp recorded_at = 0;      // Set by the store.
};

class RunTable {
 public:
  static constexpr std::size_t max_runs = 1000;  // For each property.

  explicit RunTable(Database& database) : database_(database) {}

  void record(const RunRecord& run);
  std::vector<RunRecord> recent(const PropertyKey& key, std::size_t limit = max_runs) const;  // Newest first.

  // Whether both have run at one revision, so that neither is the other under a new name.
  bool have_met(const PropertyKey& a, const PropertyKey& b) const;

  void trim(const PropertyKey& key);  // Drops the runs beyond the bound.

 private:
  Database& database_;
};

}  // namespace coppice::detail
