// Decides which property has the next turn, on how many cores and for how long. It reads no clock.
//
// The turn goes to the property that has searched least since it last made progress. So one that keeps
// finding coverage keeps its cores, and those that have stalled share the rest evenly.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "base/units.hpp"

namespace coppice::detail {

struct Grant {
  std::size_t property;
  unsigned jobs;
  Seconds length;
};

struct TurnOutcome {
  Seconds duration{};
  Seconds searched{};                    // The rest went on start-up, replay and shrinking.
  std::optional<Seconds> last_progress;  // Into the search.
  bool is_last = false;                  // The property wants no more turns.
};

class Schedule {
 public:
  // Without `repeats`, each property has one turn.
  Schedule(std::size_t properties, unsigned cores, bool repeats);

  // Nothing when no turn should start now. Every property has a first turn, however late.
  std::optional<Grant> next(Seconds left);
  void finish(const Grant& grant, const TurnOutcome& outcome);

 private:
  struct Standing {
    Seconds spent{};    // Times are summed over cores.
    Seconds stalled{};  // Since the last progress.
    Seconds overhead{};
    bool has_run = false;
    bool is_running = false;
    bool is_over = false;
  };

  static Seconds length_for(const Standing& standing, unsigned jobs, Seconds fair_share);

  std::vector<Standing> standings_;
  unsigned cores_;
  unsigned free_cores_;
  bool repeats_;
};

}  // namespace coppice::detail
