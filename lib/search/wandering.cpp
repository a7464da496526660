// Strategies that choose no parent from the corpus.
#include <cmath>

#include "search/strategy.hpp"
#include "tree/shape_table.hpp"

namespace coppice::detail {
namespace {

class RandomInputs final : public Strategy {
 public:
  explicit RandomInputs(Search& search) : search_(search) {}
  void step() override { search_.try_fresh(batch_size); }

 private:
  Search& search_;
};

// Moves from one input to a mutant of it, and starts afresh now and then. With a temperature it is MCMC:
// it moves by the Metropolis rule towards rare features, and cools between fresh starts.
class Walk final : public Strategy {
 public:
  Walk(Search& search, double temperature) : search_(search), first_temperature_(temperature) {}

  void step() override {
    const ScratchScope scratch;
    const std::uint64_t age = steps_++ % (first_temperature_ > 0 ? annealing_steps : walking_steps);
    Node input = age == 0 ? search_.fresh_input() : search_.mutant_of(*here_);
    const Verdict verdict = search_.run(input).verdict;
    if (age != 0 && (verdict != Verdict::passed || !accepts(input, age))) return;
    here_ = Tree(input);
    pin_shapes(input, search_.shape());
    features_.assign(search_.observation().features().begin(), search_.observation().features().end());
  }

 private:
  static constexpr std::uint64_t walking_steps = 256;
  static constexpr std::uint64_t annealing_steps = 4096;

  // Features lose their appeal as they are hit, so both sides are scored anew each time.
  double score(std::span<const std::uint32_t> features, std::uint32_t size) const {
    double total = -std::log(size + 1.0);
    for (const std::uint32_t feature : features) {
      if (tier_of(feature) != Tier::reached) continue;
      total += std::log((static_cast<double>(steps_) + 1) / (search_.corpus().times_hit(feature) + 1.0));
    }
    return total;
  }

  bool accepts(const Node& input, std::uint64_t age) {
    if (!fits_corpus(input)) return false;
    if (first_temperature_ == 0) return true;
    const double temperature = first_temperature_ * (1 - static_cast<double>(age) / annealing_steps);
    const double gain =
        score(search_.observation().features(), input.weight) - score(features_, here_->weight);
    return gain >= 0 || search_.random().unit() < std::exp(gain / temperature);
  }

  Search& search_;
  double first_temperature_;
  std::uint64_t steps_ = 0;
  Tree here_;
  std::vector<std::uint32_t> features_;
};

}  // namespace

std::unique_ptr<Strategy> make_random(Search& search) { return std::make_unique<RandomInputs>(search); }
std::unique_ptr<Strategy> make_walk(Search& search) { return std::make_unique<Walk>(search, 0); }
std::unique_ptr<Strategy> make_anneal(Search& search) { return std::make_unique<Walk>(search, 4); }

}  // namespace coppice::detail
