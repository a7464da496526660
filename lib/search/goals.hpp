// What the user asked the search to go after: traces, targets, and the neighbourhood of examples.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "coverage/signals.hpp"
#include "search/corpus.hpp"

namespace coppice::detail {

// An input to search on from, and how much of it to leave alone.
struct Foothold {
  EntryPointer entry;
  std::optional<StreamPosition> position;
  bool is_for_goal = false;     // Such an input may be replaced after a few mutants.
  std::uint64_t situation = 0;  // As in TraceFollower.
  std::uint64_t tries = 0;
};

class Goals {
 public:
  struct TraceState {
    // For each number of frames reached, a few inputs that got that far by different ways.
    std::vector<std::vector<Foothold>> footholds;
    std::size_t furthest = 0;
  };

  struct Summit {
    EntryPointer entry;
    double score = 0;
    bool is_climbed = false;  // Since `entry` last changed.
  };

  // Takes the traces that signals() follows.
  explicit Goals(bool climbs_targets);

  void add_example(EntryPointer entry) { examples_.push_back(std::move(entry)); }

  // After each execution that was not discarded. `keep` makes an entry of its input. Returns whether it
  // got further than any before it.
  bool observe(std::uint32_t size, const std::function<EntryPointer()>& keep, Random& random);
  bool listens() const { return !traces_.empty() || !signals().targets.all().empty(); }

  std::optional<Foothold> pick_trace(Random& random);
  EntryPointer pick_summit(Random& random);
  EntryPointer pick_example(Random& random) { return examples_.empty() ? nullptr : random.pick(examples_); }
  void leave_foothold() { standing_on_ = {}; }

  const std::vector<TraceState>& traces() const { return traces_; }
  const std::vector<Summit>& summits() const { return summits_; }  // As in signals().targets.

 private:
  struct Place {
    std::size_t trace = SIZE_MAX;
    std::size_t frames = 0;
    std::uint64_t length = 0;
  };

  bool observe_trace(std::size_t index, std::uint32_t size, const std::function<EntryPointer()>& keep,
                     Random& random);

  bool climbs_targets_;
  std::vector<TraceState> traces_;
  std::vector<Summit> summits_;
  std::vector<EntryPointer> examples_;
  Place standing_on_;  // The foothold whose mutants are running.
};

}  // namespace coppice::detail
