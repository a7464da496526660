// A property in a campaign, and the sum of its turns.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "runner/execute/property_run.hpp"
#include "runner/plan/options.hpp"

namespace coppice::detail {

struct Entrant {
  const TestBinary* binary;
  PropertyInfo property;
  RunOptions options;

  RunStatus status = RunStatus::passed;
  std::uint64_t turns = 0;
  unsigned jobs = 0;            // Now.
  SearchProgress total{};       // Coverage and corpus size are the highest seen.
  Seconds core_time{};          // Of searching.
  Seconds progressed_at{};      // In `core_time`.
  std::set<std::string> ids{};  // Of its failures, one for each bug.
  std::set<std::string> identities{};
  std::set<std::string> said{};  // The messages of earlier turns, less their digits.
  Json report{};                 // As `run --json` has it, over all turns. Null before the first ends.

  std::string name() const;

  // `before` is the same turn's last progress. Returns whether it got further than any turn had.
  bool add_progress(const SearchProgress& before, const SearchProgress& now);
  bool add_failure(const std::string& id, const std::string& identity);  // Whether the bug is new.
  void add_report(Json turn_report, RunStatus turn_status);
};

Json campaign_json(const std::vector<Entrant>& entrants);

}  // namespace coppice::detail
