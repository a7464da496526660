#include "search/corpus.hpp"

#include <algorithm>

namespace coppice::detail {
namespace {

constexpr std::size_t least_counted_kept = 200;
constexpr std::uint64_t additions_between_audits = 64;

std::uint32_t& owned_in_tier(Entry& entry, std::uint32_t feature) {
  return entry.owned[static_cast<std::size_t>(tier_of(feature))];
}

Novelty novelty_of(Tier tier) {
  return tier == Tier::reached   ? Novelty::reached
         : tier == Tier::counted ? Novelty::counted
                                 : Novelty::closer;
}

// What an entry adds for each byte that it takes.
double worth(const Entry& entry) {
  const double features = 64.0 * entry.owned[0] + entry.owned[1] + entry.owned[2];
  return features / (16.0 + entry.tree->weight);
}

}  // namespace

Novelty Corpus::judge(std::span<const std::uint32_t> features, std::uint32_t size, std::size_t point_count) {
  if (counts_.size() < point_count * levels) [[unlikely]] {
    counts_.resize(point_count * levels);
    owners_.resize(point_count * levels);
  }
  ++executions_;
  std::uint32_t largest_owner = 0;
  for (const std::uint32_t feature : features) {
    Count& count = counts_[feature];
    count.hits += count.hits != UINT32_MAX ? 1 : 0;
    largest_owner = std::max(largest_owner, count.owner_size);
  }
  if (largest_owner <= size) [[likely]]
    return Novelty::none;
  Novelty novelty = limits_.prefers_small ? Novelty::smaller : Novelty::none;
  for (const std::uint32_t feature : features) {
    if (counts_[feature].owner_size == UINT32_MAX) novelty = std::max(novelty, novelty_of(tier_of(feature)));
  }
  return novelty;
}

EntryPointer Corpus::add(EntryPointer entry, std::span<const std::uint32_t> features, std::uint32_t size) {
  entry->place = static_cast<std::uint32_t>(entries_.size());
  entries_.push_back(entry);
  for (const std::uint32_t feature : features) {
    Count& count = counts_[feature];
    if (count.owner_size <= size || owners_[feature] == entry.get()) continue;
    if (tier_of(feature) == Tier::close) {
      count.hits = 1;  // It is observed only when it is bettered, and then whatever the size.
    } else {
      count.owner_size = limits_.prefers_small ? size : 0;
    }
    entry->features.push_back(feature);
    ++owned_in_tier(*entry, feature);
    Entry* former = std::exchange(owners_[feature], entry.get());
    // Or each byte that is saved would give old code the attention of new.
    if (former != nullptr && tier_of(feature) == Tier::reached)
      entry->mutants = std::max(entry->mutants, former->mutants);
    if (former != nullptr && --owned_in_tier(*former, feature) == 0 &&
        former->owned == decltype(former->owned){})
      remove(*former);
  }
  if (++added_ % additions_between_audits == 0 || kept_bytes() > limits_.bytes ||
      entries_.size() > limits_.entries)
    enforce_limits();
  return entry;
}

std::vector<EntryPointer> Corpus::best_entries() const {
  std::vector<EntryPointer> best = entries_;
  const auto rest = std::stable_partition(best.begin(), best.end(),
                                          [](const EntryPointer& entry) { return entry->owned[0] > 0; });
  std::ranges::stable_sort(rest, best.end(), std::greater(),
                           [](const EntryPointer& entry) { return worth(*entry); });
  const auto reaching = static_cast<std::size_t>(rest - best.begin());
  best.resize(std::min(best.size(), reaching + std::max(least_counted_kept, reaching / 2)));
  return best;
}

std::optional<std::uint32_t> Corpus::rarest(const Entry& entry, Tier tier) const {
  std::optional<std::uint32_t> rarest;
  for (const std::uint32_t feature : entry.features) {
    if (tier_of(feature) != tier || !owns(entry, feature)) continue;
    if (!rarest || counts_[feature].hits < counts_[*rarest].hits) rarest = feature;
  }
  return rarest;
}

std::uint32_t Corpus::rarity(const Entry& entry, Tier tier) const {
  const std::optional<std::uint32_t> feature = rarest(entry, tier);
  return feature ? counts_[*feature].hits : UINT32_MAX;
}

// Its features stay seen, so that they are not found again.
void Corpus::remove(Entry& entry) {
  for (const std::uint32_t feature : entry.features) {
    if (owns(entry, feature)) owners_[feature] = nullptr;
  }
  entry.owned = {};
  const std::uint32_t place = entry.place;
  entries_.back()->place = place;
  std::swap(entries_[place], entries_.back());
  entries_.pop_back();
}

void Corpus::enforce_limits() {
  std::size_t bytes = kept_bytes();
  for (const EntryPointer& entry : entries_) {
    bytes += entry->stored_bytes.size() + (entry->substitutions ? entry->substitutions->bytes() : 0) +
             sizeof(std::uint32_t) * (entry->features.size() + entry->guards.size());
  }
  if (bytes <= limits_.bytes && entries_.size() <= limits_.entries) return;
  std::vector<EntryPointer> ranked = entries_;
  std::ranges::stable_sort(ranked, {}, [](const EntryPointer& entry) { return worth(*entry); });
  ranked.resize(ranked.size() / 8);
  for (const EntryPointer& entry : ranked) remove(*entry);
}

}  // namespace coppice::detail
