// A stage is one way of making the search's next few inputs. The default strategy shares its work among them.
#pragma once

#include <functional>

#include "search/rare_first.hpp"
#include "search/strategy.hpp"

namespace coppice::detail {

// What stages have in common: the search, and choosers of parents from its corpus.
struct Parents {
  Search& search;
  RareFirst reached{search.corpus(), Tier::reached, search.techniques()};
  RareFirst counted{search.corpus(), Tier::counted, search.techniques()};
  RareFirst close{search.corpus(), Tier::close, search.techniques()};
  RareFirst aimed{search.corpus(), std::nullopt, search.techniques()};

  EntryPointer pick(RareFirst& chooser) const { return chooser.pick(search.random()); }

  void mutate(const EntryPointer& parent) const {
    if (parent != nullptr) search.try_mutants({parent, std::nullopt}, batch_size);
  }

  // Counts cost time to judge and make many entries, so most mutants go without.
  void mutate_lean(const EntryPointer& parent) const {
    search.observe_counts(parent != nullptr && parent->mutants < batch_size);
    mutate(parent);
    search.observe_counts(true);
  }
};

// It may have nothing to do yet, and may change its own share of the work.
using Stage = std::function<void(double& share)>;
using MakeStage = Stage(Parents& parents);

}  // namespace coppice::detail
