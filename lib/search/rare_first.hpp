// Chooses among the entries of one tier, favouring those with rare features, little cost and few tries.
#pragma once

#include <optional>
#include <vector>

#include "search/corpus.hpp"
#include "search/techniques.hpp"

namespace coppice::detail {

class RareFirst {
 public:
  // With no tier, it takes the entries that the search is aimed at.
  RareFirst(const Corpus& corpus, std::optional<Tier> tier, const Techniques& techniques)
      : corpus_(corpus), tier_(tier), techniques_(techniques) {}

  // A newcomer is chosen next, before the weights know of it.
  void welcome(const EntryPointer& entry) { newcomers_.push_back(entry); }

  EntryPointer pick(Random& random);  // Null if the tier is empty.

 private:
  struct Candidate {
    EntryPointer entry;
    double total_weight = 0;  // Its own, and that of all before it.
  };

  double weight(const Entry& entry) const;
  void rebuild();

  const Corpus& corpus_;
  std::optional<Tier> tier_;
  Techniques techniques_;
  std::vector<EntryPointer> newcomers_;
  std::vector<Candidate> candidates_;
  std::size_t picks_until_rebuild_ = 0;
};

}  // namespace coppice::detail
