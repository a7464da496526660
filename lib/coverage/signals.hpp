// What the body says about an execution on purpose: key-frames, labels and targets.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "value/stream.hpp"

namespace coppice::detail {

// Counts executions, not occurrences.
struct Tally {
  std::string name;
  std::uint32_t slot = 0;  // Where a key-frame counts as a hit.
  std::uint64_t executions = 0;
  std::uint64_t last_execution = 0;
  double value = 0;  // A label's required share, or a target's best score in that last execution.
};

class Tallies {
 public:
  std::size_t index_of(std::string_view name);
  std::vector<Tally>& all() { return tallies_; }

 private:
  std::vector<Tally> tallies_;
  std::unordered_map<std::uint64_t, std::size_t> indices_;
};

struct TraceFollower {
  std::vector<std::size_t> frames;  // Indices of key-frames.
  std::size_t reached = 0;          // In this execution.
  StreamPosition position;          // Where the last of those was reached.
  std::uint64_t situation = 0;      // A hash of all that had been covered by then.
};

struct Signals {
  std::uint64_t execution = 1;
  bool listening = false;  // Only while the body runs.
  bool counts = true;      // Whether this execution counts towards the labels' shares.
  bool guides = true;      // Whether a key-frame is a hit.
  Tallies keyframes;
  Tallies labels;
  Tallies targets;
  std::vector<TraceFollower> traces;
  std::function<void(std::string_view)> on_keyframe;

  void start_execution() {
    ++execution;
    for (TraceFollower& trace : traces) trace.reached = 0;
  }
  bool is_current(const Tally& tally) const { return tally.last_execution == execution; }
};

Signals& signals();

// The key-frames that are written in the loaded modules, whether or not they have run. Sorted.
std::vector<std::string> declared_keyframes();

}  // namespace coppice::detail
