// How to run a binary's properties. A flag beats the environment, which beats CMake.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runner/plan/coverage_choice.hpp"
#include "runner/system/command.hpp"
#include "session/session.hpp"

namespace coppice::detail {

struct Budget {
  std::optional<Seconds> fixed;       // With neither this nor `runs`, the budget is `auto`.
  std::optional<std::uint64_t> runs;  // New inputs.
  Seconds floor{};                    // Both of `auto`.
  Seconds cap{};
  std::optional<Seconds> total;  // Wall-clock time, replay included. It only lowers.

  // Where others share the total: how long this property may search from now, given its change weight.
  std::function<Seconds(double)> claim_share{};

  // Once that is spent: how much longer, out of what the others do not need.
  std::function<Seconds()> claim_surplus{};

  // At a desk: how much it gets of the further time that it asks for.
  std::function<Seconds(Seconds)> claim_more{};

  bool is_auto() const { return !fixed && !runs; }
};

struct RunOptions {
  Budget budget;
  std::uint64_t seed = 0;
  bool require_traces = false;
  CoverageChoice coverage;
  SessionOptions session;
  std::string dump_corpus;  // A folder, or empty.
};

// The flags of a search, and the few of them that also apply to a replay.
std::vector<Parameter> search_parameters();
std::vector<Parameter> limit_parameters();

// Each throws Error, naming the flag, variable or option with the bad value.
RunOptions read_run_options(const Arguments& arguments, const TestBinary& binary, Budget budget);
Budget read_budget(const Arguments& arguments, const TestBinary& binary);
SessionOptions read_limits(const Arguments& arguments, const TestBinary& binary);
std::uint64_t read_seed(const Arguments& arguments);  // Random unless given.

}  // namespace coppice::detail
