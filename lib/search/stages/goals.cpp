// The stages that go after traces, targets, examples and changed code.
#include "search/drift.hpp"
#include "search/stage.hpp"

namespace coppice::detail {

Stage trace_stage(Parents& parents) {
  return [&search = parents.search](double&) {
    if (const std::optional<Foothold> foothold = search.goals().pick_trace(search.random()))
      search.try_mutants(*foothold, batch_size);
    search.goals().leave_foothold();
  };
}

Stage target_stage(Parents& parents) {
  return [&search = parents.search](double&) {
    const EntryPointer summit = search.goals().pick_summit(search.random());
    if (summit != nullptr) search.try_mutants({summit, std::nullopt, true}, 2);
  };
}

Stage example_stage(Parents& parents) {
  return
      [&parents](double&) { parents.mutate(parents.search.goals().pick_example(parents.search.random())); };
}

Stage aim_stage(Parents& parents) {
  return [&parents, &search = parents.search](double&) {
    const EntryPointer parent = parents.pick(parents.aimed);
    const bool can_drift = parent != nullptr && parent->mutants > 0 && search.uses(Technique::drift) &&
                           parent->owned[static_cast<std::size_t>(Tier::reached)] > 0;
    if (can_drift && search.random().one_in(2)) return drift(search, *parent);
    parents.mutate(parent);
  };
}

}  // namespace coppice::detail
