// The stages that make fresh inputs, and that mutate each tier of the corpus.
#include "search/drift.hpp"
#include "search/stage.hpp"

namespace coppice::detail {

Stage fresh_stage(Parents& parents) {
  return [&parents](double&) { parents.search.try_fresh(batch_size / 2); };
}

Stage reached_stage(Parents& parents) {
  return [&parents, &search = parents.search](double&) {
    search.payoff(Technique::rarity).uses += search.uses(Technique::rarity) ? 1 : 0;
    parents.mutate_lean(parents.pick(parents.reached));
  };
}

Stage counted_stage(Parents& parents) {
  return [&parents](double&) {
    const EntryPointer parent = parents.search.random().one_in(8) ? nullptr : parents.pick(parents.counted);
    parents.mutate(parent != nullptr ? parent : parents.pick(parents.reached));
  };
}

Stage closeness_stage(Parents& parents) {
  return [&parents, &search = parents.search](double&) {
    const EntryPointer parent = search.random().one_in(4) ? nullptr : parents.pick(parents.close);
    search.measure_closeness(true);
    parents.mutate(parent != nullptr ? parent : parents.pick(parents.reached));
    search.measure_closeness(false);
  };
}

// An entry's operands fit the entry itself best, so it drifts less until they have been tried.
Stage drift_stage(Parents& parents) {
  return [&parents, &search = parents.search](double&) {
    const EntryPointer parent = parents.pick(parents.reached);
    if (parent == nullptr) return;
    const bool has_untried = parent->substitutions && parent->substitutions->has_untried();
    if (parent->mutants == 0 || (has_untried && search.random().one_in(2)))
      return parents.mutate_lean(parent);
    search.observe_counts(false);
    drift(search, *parent);
    search.observe_counts(true);
  };
}

}  // namespace coppice::detail
