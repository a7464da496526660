#include "search/rare_first.hpp"

#include <algorithm>
#include <cmath>

namespace coppice::detail {

double RareFirst::weight(const Entry& entry) const {
  const std::uint32_t rarity =
      tier_ ? corpus_.rarity(entry, *tier_)
            : std::min(corpus_.rarity(entry, Tier::reached), corpus_.rarity(entry, Tier::counted));
  // Mutants count too, or a feature that they never keep would hold the search for ever.
  const double tried =
      techniques_.has(Technique::rarity) ? 16.0 + rarity + static_cast<double>(entry.mutants) / 4 : 1;
  const double cost =
      techniques_.has(Technique::small_first) ? std::sqrt(static_cast<double>(entry.work)) : 1;
  // Squared like the tries, so that an entry's share of the work keeps pace with its aim.
  const double aim = tier_ ? 1 : entry.aim;
  return aim * aim / (tried * tried * cost);
}

// Spread over the picks that follow, this costs a few entries' weights each.
void RareFirst::rebuild() {
  candidates_.clear();
  double total = 0;
  for (const EntryPointer& entry : corpus_.entries()) {
    if (tier_ ? entry->owned[static_cast<std::size_t>(*tier_)] > 0 : entry->aim > 0)
      candidates_.push_back({entry, total += weight(*entry)});
  }
  picks_until_rebuild_ = 3 + candidates_.size() / 8 + corpus_.entries().size() / 256;
}

EntryPointer RareFirst::pick(Random& random) {
  while (!newcomers_.empty()) {
    EntryPointer entry = std::move(newcomers_.back());
    newcomers_.pop_back();
    if (corpus_.holds(*entry)) return entry;
  }
  if (picks_until_rebuild_-- == 0) rebuild();
  if (candidates_.empty()) return nullptr;
  const double ticket = random.unit() * candidates_.back().total_weight;
  return std::ranges::lower_bound(candidates_.begin(), candidates_.end() - 1, ticket, {},
                                  &Candidate::total_weight)
      ->entry;
}

}  // namespace coppice::detail
