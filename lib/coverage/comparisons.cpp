#include "coverage/comparisons.hpp"

#include <bit>
#include <utility>

#include "coverage/hits.hpp"
#include "tree/nodes.hpp"
#include "tree/random.hpp"

namespace coppice::detail {

Comparisons comparisons;

void Comparisons::forget() {
  ++generation_;
  number_count_ = byte_pair_count_ = site_count_ = 0;
}

bool Comparisons::is_new(std::uint64_t hash) {
  hash = mix(hash, generation_);
  const auto mark = static_cast<std::uint32_t>(hash >> 32);
  return std::exchange(seen_[hash % seen_.size()], mark) != mark;
}

void Comparisons::stop_measuring(std::uint32_t slot) {
  best_closeness_[slot - comparison_slots.first] = UINT16_MAX;
}

void Comparisons::mark_guards(std::span<const std::uint32_t> slots, bool marked) {
  for (const std::uint32_t slot : slots) is_guard_[slot % is_guard_.size()] = marked;
}

// Threads race here, so each count is read once and checked before it is used.
void Comparisons::watch_numbers(const NumberPair& pair) {
  if ((watching & guards) != 0 && is_guard_[pair.slot % is_guard_.size()] && !pair.left_is_constant &&
      broken_guard_.width == 0) {
    broken_guard_ = pair;
  }
  if ((watching & closeness) != 0) {
    // The gap's exponent and two bits of its fraction. A float would raise a flag, or trap.
    const std::uint64_t gap = std::min(pair.left - pair.right, pair.right - pair.left);
    const int zeros = std::countl_zero(gap | 1);
    const auto now = static_cast<std::uint16_t>(0x1000 + 4 * zeros - static_cast<int>(gap << zeros >> 61));
    std::uint16_t& best = best_closeness_[pair.slot - comparison_slots.first];
    if (const std::uint32_t count = closer_count_; now > best && count < closer_.size()) {
      best = now;
      closer_[count] = pair.slot;
      closer_count_ = count + 1;
    }
  }
  if ((watching & operands) == 0 || !is_new(mix(mix(pair.left, pair.right), pair.slot))) return;
  // Each case of a switch counts as a site of its own.
  const auto hash =
      static_cast<std::uint32_t>(mix(pair.slot, pair.left_is_constant ? pair.left : 0) % site_places_.size());
  std::uint16_t& site_place = site_places_[hash];
  if (site_place >= site_count_ || sites_[site_place].hash != hash) {
    site_place = static_cast<std::uint16_t>(site_count_++ % sites_.size());
    sites_[site_place] = {hash, 0, {}};
  }
  SiteLog& site = sites_[site_place];
  const std::uint32_t seen = site.count++;
  std::uint16_t& place = site.places[seen % pairs_per_site];
  if (seen < pairs_per_site) {
    const std::uint32_t count = std::min<std::uint32_t>(number_count_, numbers_.size() - 1);
    place = static_cast<std::uint16_t>(count);
    number_count_ = count + 1;
  }
  numbers_[place] = pair;
}

void Comparisons::watch_bytes(const BytePair& pair) {
  const std::uint32_t count = byte_pair_count_;
  if (count == byte_pairs_.size() || !is_new(mix(hash_text(pair.left.text()), hash_text(pair.right.text()))))
    return;
  byte_pairs_[count] = pair;
  byte_pair_count_ = count + 1;
}

}  // namespace coppice::detail
