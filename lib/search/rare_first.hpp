// Chooses among the entries of one tier, favouring those with rare features, little cost and few tries.
#pragma once

#include <optional>
#include <vector>

#include "search/corpus.hpp"

namespace coppice::detail {

class RareFirst {
 public:
  // With no tier, it takes the entries that the search is aimed at.
  RareFirst(const Corpus& corpus, std::optional<Tier> tier, bool by_rarity, bool by_cost)
      : corpus_(corpus), tier_(tier), by_rarity_(by_rarity), by_cost_(by_cost) {}

  // A newcomer is chosen next, before the weights know of it.
  void welcome(const EntryPointer& entry) { newcomers_.push_back(entry); }

  EntryPointer pick(Random& random);  // Null if the tier is empty.

 private:
  double weight(const Entry& entry) const;
  void rebuild();

  const Corpus& corpus_;
  std::optional<Tier> tier_;
  bool by_rarity_;
  bool by_cost_;
  std::vector<EntryPointer> newcomers_;
  std::vector<EntryPointer> entries_;
  std::vector<double> totals_;
  std::size_t picks_until_rebuild_ = 0;
};

}  // namespace coppice::detail
