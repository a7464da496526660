#include "search/chain.hpp"

#include <bit>
#include <cmath>

namespace coppice::detail {
namespace {

// Tuned on real libraries. A cost is the logarithm of an execution's work.
constexpr float usual_cost = 10;
constexpr float weight_of_cost = 0.4F;

// A float's bits rise with its logarithm. This is taken for each feature of each execution.
float rough_log2(std::uint64_t count) {
  return static_cast<float>(
             std::bit_cast<std::int32_t>(static_cast<float>(static_cast<std::int64_t>(count) + 1))) *
             0x1p-23F -
         127;
}

// Squares make one very rare feature count for more than several that are a little rare. The sum is scaled by
// the cost, or in a large program a chain would gain by growing without end.
double appeal(std::span<const std::uint32_t> features, std::uint64_t work, const Search& search) {
  const float all = rough_log2(search.corpus().executions());
  float total = 0;
  for (const std::uint32_t feature : features) {
    if (tier_of(feature) != Tier::reached) continue;
    const float surprise = all - rough_log2(search.corpus().times_hit(feature));
    total += surprise * surprise / 4;
  }
  const float cost = rough_log2(work);
  return total * std::exp2(-weight_of_cost * (cost - usual_cost)) - 2 * cost;
}

}  // namespace

void Chain::start(Search& search) {
  const ScratchScope scratch;
  Node input = search.fresh_input();
  const Trial trial = search.run(input);
  move_to(input, search, trial.work);
}

void Chain::walk(Search& search, int steps, double temperature) {
  // Features lose their appeal as they are hit.
  double appeal_here = appeal(features_, work_, search);
  for (; steps > 0 && !search.paused(); --steps) {
    const ScratchScope scratch;
    Node input = search.mutant_of(*here_);
    const Trial trial = search.run(input);
    if (trial.verdict != Verdict::passed) continue;
    const double there = appeal(search.observation().features(), trial.work, search);
    if (search.random().unit() > std::exp((there - appeal_here) / temperature) || !fits_corpus(input))
      continue;
    move_to(input, search, trial.work);
    appeal_here = there;
  }
}

void Chain::move_to(const Node& input, const Search& search, std::uint64_t work) {
  here_ = Tree(input);
  work_ = work;
  features_.assign(search.observation().features().begin(), search.observation().features().end());
}

}  // namespace coppice::detail
