#include "search/rare_first.hpp"

#include <algorithm>
#include <cmath>

namespace coppice::detail {

double RareFirst::weight(const Entry& entry) const {
  if (tier_ ? entry.owned[static_cast<std::size_t>(*tier_)] == 0 : entry.aim == 0) return 0;
  const std::uint32_t rarity =
      tier_ ? corpus_.rarity(entry, *tier_)
            : std::min(corpus_.rarity(entry, Tier::reached), corpus_.rarity(entry, Tier::counted));
  // Mutants count too, or a feature that they never keep would hold the search for ever.
  const double tried = by_rarity_ ? 16.0 + rarity + static_cast<double>(entry.mutants) / 4 : 1;
  return (tier_ ? 1 : entry.aim) / tried / (by_cost_ ? std::sqrt(static_cast<double>(entry.work)) : 1);
}

// Spread over the picks that follow, this costs a few entries' weights each.
void RareFirst::rebuild() {
  entries_.clear();
  totals_.clear();
  double total = 0;
  for (const EntryPointer& entry : corpus_.entries()) {
    const double share = weight(*entry);
    if (share == 0) continue;
    entries_.push_back(entry);
    totals_.push_back(total += share);
  }
  picks_until_rebuild_ = 3 + entries_.size() / 8 + corpus_.entries().size() / 256;
}

EntryPointer RareFirst::pick(Random& random) {
  while (!newcomers_.empty()) {
    EntryPointer entry = std::move(newcomers_.back());
    newcomers_.pop_back();
    if (corpus_.holds(*entry)) return entry;
  }
  if (picks_until_rebuild_-- == 0) rebuild();
  if (entries_.empty()) return nullptr;
  const auto chosen = std::lower_bound(totals_.begin(), totals_.end() - 1, random.unit() * totals_.back());
  return entries_[static_cast<std::size_t>(chosen - totals_.begin())];
}

}  // namespace coppice::detail
