// The inputs worth mutating. Each feature is owned by the smallest input that has it, and an input stays
// for as long as it owns one.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mutate/substitution.hpp"
#include "search/observation.hpp"
#include "tree/heap.hpp"

namespace coppice::detail {

struct Entry {
  Tree tree;
  std::uint64_t work = 0;               // What an execution of it costs.
  std::vector<std::uint32_t> features;  // Those that it owned when it came. It may have lost some since.
  std::array<std::uint32_t, tier_count> owned{};
  std::uint32_t place = 0;  // In Corpus::entries().
  std::uint32_t aim = 0;    // How much it runs of the code that the search is aimed at.
  bool passed = true;
  bool is_told = false;  // Whether the supervisor has it.
  std::uint64_t mutants = 0;
  std::optional<Substitutions> substitutions;  // Logged when it is first mutated.
  std::vector<std::uint32_t> guards;           // Likewise: the slots of the comparisons that it never fails.

  std::string stored_bytes;  // If it came from the stored corpus.
};

using EntryPointer = std::shared_ptr<Entry>;

// What an input adds, in rising order of worth.
enum class Novelty : std::uint8_t { none, smaller, closer, counted, reached };

class Corpus {
 public:
  struct Limits {
    std::size_t entries = 20'000;
    std::size_t bytes = std::size_t{96} << 20;  // Of trees and operands.
    bool prefers_small = true;
  };

  explicit Corpus(Limits limits) : limits_(limits) {}

  // Counts the execution's features, and says what an input of this size would add.
  Novelty judge(std::span<const std::uint32_t> features, std::uint32_t size, std::size_t point_count);
  EntryPointer add(EntryPointer entry, std::span<const std::uint32_t> features, std::uint32_t size);

  const std::vector<EntryPointer>& entries() const { return entries_; }
  // Those that reach something, and the best of those that own only counts and records. A real library has
  // thousands of those, which every later run would have to replay.
  std::vector<EntryPointer> best_entries() const;

  bool holds(const Entry& entry) const {
    return entry.place < entries_.size() && entries_[entry.place].get() == &entry;
  }
  bool owns(const Entry& entry, std::uint32_t feature) const { return owners_[feature] == &entry; }
  std::uint32_t times_hit(std::uint32_t feature) const {
    return feature < counts_.size() ? counts_[feature].hits : 0;
  }

  std::uint64_t executions() const { return executions_; }  // That it has judged.

  // The least hit of the features that an entry owns in a tier, and how often that was.
  std::optional<std::uint32_t> rarest(const Entry& entry, Tier tier) const;
  std::uint32_t rarity(const Entry& entry, Tier tier) const;

 private:
  struct Count {
    std::uint32_t hits = 0;
    std::uint32_t owner_size = UINT32_MAX;
  };

  void remove(Entry& entry);
  void enforce_limits();

  Limits limits_;
  std::vector<Count> counts_;
  std::vector<Entry*> owners_;
  std::vector<EntryPointer> entries_;
  std::uint64_t added_ = 0;
  std::uint64_t executions_ = 0;
};

}  // namespace coppice::detail
