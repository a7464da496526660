// Strategies that choose no parent from the corpus.
#include <limits>

#include "search/chain.hpp"
#include "search/strategy.hpp"

namespace coppice::detail {
namespace {

class RandomInputs final : public Strategy {
 public:
  explicit RandomInputs(Search& search) : search_(search) {}
  void step() override { search_.try_fresh(batch_size); }

 private:
  Search& search_;
};

// One chain, which starts afresh after a number of batches and cools in between.
class Walk final : public Strategy {
 public:
  Walk(Search& search, int batches, double temperature)
      : search_(search), batches_(batches), first_temperature_(temperature) {}

  void step() override {
    if (age_ == 0) chain_.start(search_);
    chain_.walk(search_, batch_size, first_temperature_ * (batches_ - age_) / batches_);
    age_ = (age_ + 1) % batches_;
  }

 private:
  Search& search_;
  int batches_;
  double first_temperature_;
  int age_ = 0;
  Chain chain_;
};

}  // namespace

std::unique_ptr<Strategy> make_random(Search& search) { return std::make_unique<RandomInputs>(search); }
std::unique_ptr<Strategy> make_walk(Search& search) {
  return std::make_unique<Walk>(search, 16, std::numeric_limits<double>::infinity());
}
std::unique_ptr<Strategy> make_anneal(Search& search) { return std::make_unique<Walk>(search, 256, 6); }

}  // namespace coppice::detail
