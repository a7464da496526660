// Finds the executions that leak, in a binary with LeakSanitizer.
//
// An execution is a suspect if a block that it allocated outlives it. The sanitizer's check takes
// milliseconds, and a body that fills a cache is a suspect every time, so a search checks suspects in growing
// batches. When a batch leaks, the supervisor reads its inputs and looks for the culprit in fresh processes.
#pragma once

#include <cstdint>
#include <vector>

#include "tree/heap.hpp"

namespace coppice::detail {

enum class LeakChecks : std::uint8_t { at_once, deferred, in_batches };

class LeakWatch {
 public:
  // One block of more than `largest_block` bytes is an incident, even if it is never touched.
  explicit LeakWatch(std::uint64_t largest_block);

  bool available() const { return available_; }
  void schedule(LeakChecks checks) { checks_ = checks; }

  // Around each execution, if available. A leak is recorded as an incident, after the sanitizer's report.
  void begin();
  // Returns whether a second run would tell more: the input left blocks that are still reachable, and it may
  // lose them by overwriting their pointers.
  bool end(const Node& input);

  void check_suspects();

 private:
  bool is_check_due() const;

  bool available_ = false;
  LeakChecks checks_ = LeakChecks::at_once;
  std::size_t survivors_ = 0;  // How many entries of the allocation log are from earlier suspects.
  std::vector<Tree> suspects_;
  std::uint64_t suspects_weight_ = 0;
  unsigned batches_ = 0;
  Tree published_;
};

// What `work` allocates never counts as leaked. A worker is in this state from its first instruction until it
// has a LeakWatch, since no input is to blame for what static initialisers and set-up lose.
void forgiving_leaks(void (*work)());

}  // namespace coppice::detail
