// Aims the search at the lines that changed since the merge base.
#pragma once

#include <cstdint>
#include <string>

#include "runner/run/context.hpp"

namespace coppice::detail {

struct Exposure {
  std::uint64_t runs = 0;  // Inputs that reached the place.
  std::string place;       // "codec.cpp:7"
};

// Before the warm search: fills in the plan's aim.
void aim_at_changes(RunContext& context, SearchPlan& plan);

// These three go by the run's search so far. The first fills in the run's changes.
void report_changes(RunContext& context);

// The part of the change that the fewest inputs ran, of those that any did. Where no changed line ran, a
// changed function counts. With neither, `runs` is 0.
Exposure exposure_of_change(const RunContext& context);

// A hash of the merge base and of the changed files that ran. Empty if one is newer than the binary.
std::string fingerprint_of_change(const RunContext& context);

// How much more of a total budget a property deserves for reaching changed code. 1 if it does not.
// The first goes by the property's last run on this branch. The second replays its stored corpus to find out,
// and so also knows on a branch's first run. It reports a failure that it meets.
double change_weight(Archive& archive, const PropertyKey& key);
double probe_change_weight(RunContext& context);

}  // namespace coppice::detail
