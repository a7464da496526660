// The default strategy. It divides its work among several ways of searching, and moves some of it to those
// that are paying on this property.
#include <algorithm>
#include <cmath>

#include "search/chain.hpp"
#include "search/drift.hpp"
#include "search/rare_first.hpp"
#include "search/strategy.hpp"

namespace coppice::detail {
namespace {

// An independent search from nothing. The main corpus judges its inputs too, and so gets its finds.
struct SideSearch {
  explicit SideSearch(Search& search)
      : corpus(search.new_corpus()),
        parents(corpus, Tier::reached, search.techniques()),
        began(search.work()),
        last_find(began) {}

  Corpus corpus;
  RareFirst parents;
  std::uint64_t began;
  std::uint64_t last_find;
};

class Portfolio final : public Strategy {
 public:
  explicit Portfolio(Search& search)
      : search_(search),
        reached_(chooser(Tier::reached)),
        counted_(chooser(Tier::counted)),
        close_(chooser(Tier::close)),
        aimed_(chooser(std::nullopt)) {
    search.on_entry = [this](const Corpus& corpus, const EntryPointer& entry, Novelty novelty) {
      welcome(corpus, entry, novelty);
    };
    std::erase_if(ways_, [&](const Way& way) { return way.technique && !search.uses(*way.technique); });
  }

  // The way that is furthest behind its share goes next.
  void step() override {
    Way& way = *std::ranges::min_element(ways_, {}, &Way::progress);
    const std::uint64_t work = search_.work();
    const std::uint64_t executions = search_.executions();
    const std::uint64_t breakthroughs = search_.breakthroughs();
    (this->*way.move)();
    if (search_.work() == work) {
      way.progress += idle_work + static_cast<double>(work) / 64;
      if (++idle_steps_ > 4 * ways_.size()) search_.try_fresh(1);
      return;
    }
    idle_steps_ = 0;
    const auto spent = static_cast<double>(search_.work() - work);
    const std::uint64_t found = search_.breakthroughs() - breakthroughs;
    if (way.technique && way.technique != Technique::fresh) {
      search_.payoff(*way.technique).uses += search_.executions() - executions;
      search_.payoff(*way.technique).finds += found;
    }
    if (found > 0) last_breakthrough_ = search_.work();
    const double age = way.grows_with_age ? std::min(static_cast<double>(work) / maturing_work, 2.0) : 0;
    way.progress += spent / (way.share * (1 + age) *
                             boost(way, spent, static_cast<double>(found) + std::exchange(lesser_finds_, 0)));
  }

 private:
  struct Way {
    std::optional<Technique> technique;
    void (Portfolio::*move)();  // It may have nothing to do yet.
    double share;
    bool grows_with_age = false;
    double progress = 0;
    double recent_work = 0;
    double recent_finds = 0;
  };

  static constexpr int chain_batches = 32;  // On average, between fresh starts.
  static constexpr double chain_temperature = 2;
  static constexpr double idle_work = 2000;
  static constexpr double maturing_work = 1e8;             // About half a second.
  static constexpr std::uint64_t least_stall = 2'000'000;  // About ten milliseconds.

  RareFirst chooser(std::optional<Tier> tier) const { return {search_.corpus(), tier, search_.techniques()}; }

  // The past counts for less as the search ages: each doubling of its work forgets most of it.
  double boost(Way& way, double spent, double found) {
    if (!search_.uses(Technique::adaptation)) return 1;
    const double kept = std::max(0.0, 1 - 2 * spent / (static_cast<double>(search_.work()) + 1));
    double all_work = 0;
    double all_finds = 0;
    way.recent_work += spent;
    way.recent_finds += found;
    for (Way& other : ways_) {
      all_work += other.recent_work *= kept;
      all_finds += other.recent_finds *= kept;
    }
    const double expected = all_work > 0 ? all_finds * way.recent_work / all_work : 0;
    ++search_.payoff(Technique::adaptation).uses;
    return std::clamp((way.recent_finds + 2) / (expected + 2), 0.5, 3.0);
  }

  void welcome(const Corpus& corpus, const EntryPointer& entry, Novelty novelty) {
    if (&corpus != &search_.corpus()) {
      if (novelty != Novelty::reached) return;
      side_->parents.welcome(entry);
      side_->last_find = search_.work();
      return;
    }
    if (search_.executions() == 0) return;  // A stored corpus is too large to try in turn.
    if (novelty == Novelty::reached) (entry->aim > 0 ? aimed_ : reached_).welcome(entry);
    // A new count is progress where counts are few, and noise where they are many.
    if (novelty == Novelty::counted || novelty == Novelty::closer) {
      lesser_finds_ += std::min(1.0, std::pow(16.0 / static_cast<double>(corpus.entries().size()), 2));
    }
    if (novelty == Novelty::counted) counted_.welcome(entry);
    if (novelty == Novelty::closer) close_.welcome(entry);
  }

  void mutate(const EntryPointer& parent) {
    if (parent != nullptr) search_.try_mutants({parent, std::nullopt}, batch_size);
  }

  // Counts cost time to judge and make many entries, so most mutants go without.
  void mutate_lean(const EntryPointer& parent) {
    search_.observe_counts(parent != nullptr && parent->mutants < batch_size);
    mutate(parent);
    search_.observe_counts(true);
  }

  void generate() { search_.try_fresh(batch_size / 2); }
  void mutate_reached() {
    for (const Technique technique : {Technique::rarity, Technique::frontier})
      search_.payoff(technique).uses += search_.uses(technique) ? 1 : 0;
    mutate_lean(reached_.pick(search_.random()));
  }
  void mutate_counted() {
    const EntryPointer parent = search_.random().one_in(8) ? nullptr : counted_.pick(search_.random());
    mutate(parent != nullptr ? parent : reached_.pick(search_.random()));
  }

  // An entry's operands fit the entry itself best, so it drifts less until they have been tried.
  void drift_from_reached() {
    const EntryPointer parent = reached_.pick(search_.random());
    if (parent == nullptr) return;
    const bool has_untried = parent->substitutions && parent->substitutions->has_untried();
    if (parent->mutants == 0 || (has_untried && search_.random().one_in(2))) return mutate_lean(parent);
    search_.observe_counts(false);
    drift(search_, *parent);
    search_.observe_counts(true);
  }

  void advance_chain() {
    Chain& chain = chains_[search_.random().below(chains_.size())];
    if (!chain.has_features() || search_.random().one_in(chain_batches)) chain.start(search_);
    if (chain.has_features()) chain.walk(search_, batch_size, chain_temperature);
  }

  void mutate_aimed() {
    const EntryPointer parent = aimed_.pick(search_.random());
    const bool can_drift = parent != nullptr && parent->mutants > 0 && search_.uses(Technique::drift) &&
                           parent->owned[static_cast<std::size_t>(Tier::reached)] > 0;
    if (can_drift && search_.random().one_in(2)) return drift(search_, *parent);
    mutate(parent);
  }

  void mutate_example() { mutate(search_.goals().pick_example(search_.random())); }

  void climb() {
    const EntryPointer summit = search_.goals().pick_summit(search_.random());
    if (summit != nullptr) search_.try_mutants({summit, std::nullopt, true}, 2);
  }

  void approach() {
    const EntryPointer parent = search_.random().one_in(4) ? nullptr : close_.pick(search_.random());
    search_.measure_closeness(true);
    mutate(parent != nullptr ? parent : reached_.pick(search_.random()));
    search_.measure_closeness(false);
  }

  // Where most mutants fail a guard and can be mended, this gets most of the work.
  void repair() {
    const EntryPointer parent = (search_.random().one_in(4) ? counted_ : reached_).pick(search_.random());
    if (parent == nullptr) return;
    const double mended = static_cast<double>(search_.try_mended_mutants(*parent, batch_size)) / batch_size;
    mended_share_ += (mended - mended_share_) / 16;
    std::ranges::find(ways_, Technique::repair, &Way::technique)->share =
        0.02 + 4 * mended_share_ * mended_share_;
  }

  void follow_trace() {
    if (const std::optional<Foothold> foothold = search_.goals().pick_trace(search_.random()))
      search_.try_mutants(*foothold, batch_size);
    search_.goals().leave_foothold();
  }

  // A search has stalled when it has gone without a find for as long as it took to make the last.
  bool has_stalled(std::uint64_t began, std::uint64_t last_find) const {
    return search_.work() - last_find > std::max(last_find - began, least_stall);
  }

  void restart() {
    if (!has_stalled(0, last_breakthrough_) || search_.corpus().entries().empty()) return;
    if (side_ == nullptr || has_stalled(side_->began, side_->last_find))
      side_ = std::make_unique<SideSearch>(search_);
    search_.set_side_corpus(&side_->corpus);
    search_.try_fresh(1);
    mutate_lean(side_->parents.pick(search_.random()));
    search_.set_side_corpus(nullptr);
  }

  Search& search_;
  RareFirst reached_;
  RareFirst counted_;
  RareFirst close_;
  RareFirst aimed_;
  std::array<Chain, 4> chains_;
  std::unique_ptr<SideSearch> side_;
  std::uint64_t last_breakthrough_ = 0;
  std::size_t idle_steps_ = 0;
  double mended_share_ = 0;
  double lesser_finds_ = 0;  // In the step under way.

  // The shares were tuned on the benchmark's subjects.
  std::vector<Way> ways_{
      {Technique::fresh, &Portfolio::generate, 0.2},
      {std::nullopt, &Portfolio::mutate_reached, 0.12},
      {Technique::drift, &Portfolio::drift_from_reached, 0.35},
      {Technique::chains, &Portfolio::advance_chain, 0.25},
      {Technique::counts, &Portfolio::mutate_counted, 0.1, true},
      {Technique::closeness, &Portfolio::approach, 0.03, true},
      {Technique::repair, &Portfolio::repair, 0.03},
      {Technique::restarts, &Portfolio::restart, 0.07, true},
      {Technique::traces, &Portfolio::follow_trace, 1.5},
      {Technique::targets, &Portfolio::climb, 1},
      {Technique::examples, &Portfolio::mutate_example, 0.15},
      {Technique::aim, &Portfolio::mutate_aimed, 2},
  };
};

}  // namespace

std::unique_ptr<Strategy> make_portfolio(Search& search) { return std::make_unique<Portfolio>(search); }

}  // namespace coppice::detail
