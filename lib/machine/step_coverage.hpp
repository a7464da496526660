// Judges the coverage of each step on its own, beside that of the whole run. One erase that rotates three
// times is then news, although earlier runs rotated more often in all. Judging by rule as well did not pay.
#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "coverage/hits.hpp"
#include "tree/random.hpp"

namespace coppice::detail {

// Off where the search is not to see compiler coverage, or its counts.
inline bool judges_steps = true;

class StepCoverage {
 public:
  // Records, for each slot that was hit since the last call, roughly how often.
  void end_step() {
    if (!judges_steps) return;
    const std::span<const std::uint32_t> touched = hits.touched();
    counts_before_.resize(touched.size());
    for (std::size_t i = 0; i < touched.size(); ++i) {
      const std::uint32_t total = hits.count(touched[i]);
      const std::uint32_t count = total - std::exchange(counts_before_[i], total);
      if (count == 0 || signal_slots.holds(touched[i]) || step_slots.holds(touched[i])) continue;
      const std::uint32_t bucket = count < 8 ? count : 4 + static_cast<std::uint32_t>(std::bit_width(count));
      const std::uint32_t slot = step_slots.slot(mix(touched[i], bucket));
      if (hits.count(slot) == 0) hits.record(slot);
    }
  }

 private:
  std::vector<std::uint32_t> counts_before_;  // In the order of hits.touched().
};

}  // namespace coppice::detail
