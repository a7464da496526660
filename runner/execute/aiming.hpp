// Aims the search at the lines that changed since the merge base.
#pragma once

#include <cstdint>
#include <string>

#include "runner/aim/changed_code.hpp"
#include "runner/execute/point_counts.hpp"

namespace coppice::detail {

// How far a search has gone into a change.
struct Exposure {
  std::size_t lines = 0;             // Changed ones that ran.
  std::uint64_t inputs = 0;          // That ran its least run part, of those that any did. 0 if it runs none.
  std::string place;                 // "codec.cpp:7"
  std::string missed;                // Likewise, a part that has not run although its function has. Or empty.
  std::uint64_t last_discovery = 0;  // In executions, when a point in it or near it was last new.

  void add(std::uint64_t its_inputs, const std::string& its_place);
};

const ChangedCode& changed_code(const RunContext& context);

// Before the warm search: fills in the plan's aim, and adds the change's words to its dictionary.
void aim_at_changes(RunContext& context, SearchPlan& plan);

// The rest go by the run's search so far. This fills in the run's changes.
void report_changes(RunContext& context);

// Where no changed line ran, a use of a changed name counts, or else a changed function.
Exposure exposure_of_change(const RunContext& context, const PointCounts& counts);
bool runs_changed_code(const RunContext& context);

// Whether an input has entered the changed function that holds this line.
bool has_entered(const ChangedCode& code, const PointCounts& counts, const std::string& file, int line);

// A hash of the merge base and of the changed files that ran. Empty if one is newer than the binary.
std::string fingerprint_of_change(const RunContext& context);

}  // namespace coppice::detail
