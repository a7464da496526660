#include "search/drift.hpp"

#include <cmath>

namespace coppice::detail {
namespace {

constexpr int steps = 64;
constexpr int substitutions_at_the_end = 24;

// A tight walk changes values, and a loose one adds context. Each has a limit as a multiple of the entry's
// work.
constexpr double tight_limit = 1.3;
constexpr double loose_limit = 30;

}  // namespace

void drift(Search& search, Entry& entry) {
  const std::optional<std::uint32_t> feature = search.corpus().rarest(entry, Tier::reached);
  if (!feature) return;
  Random& random = search.random();
  const bool tight = random.one_in(2);
  const double most_work = static_cast<double>(entry.work) * (tight ? tight_limit : loose_limit);
  Tree here = entry.tree;
  auto work_here = static_cast<double>(entry.work);
  for (int step = 0; step < steps && !search.paused(); ++step, ++entry.mutants) {
    const ScratchScope scratch;
    Node input = search.variant_of(entry, *here);
    const std::uint32_t hits_before = search.corpus().times_hit(*feature);
    const Trial trial = search.run(input);
    const auto work = static_cast<double>(trial.work);
    if (trial.verdict != Verdict::passed || search.corpus().times_hit(*feature) == hits_before) continue;
    // Growth is held back a little, since most mutations add.
    if (work > most_work || (!tight && random.unit() > std::sqrt(work_here / work)) || !fits_corpus(input))
      continue;
    here = Tree(input);
    work_here = work;
  }
  if ((*here).bits != (*entry.tree).bits) search.try_operands_of(*here, substitutions_at_the_end);
}

}  // namespace coppice::detail
