// The default strategy. It divides its work among the stages, and moves some of it to those that are paying
// on this property.
#include <algorithm>
#include <cmath>

#include "search/stage.hpp"

namespace coppice::detail {

struct StageRow {
  MakeStage* make;
  std::optional<Technique> technique;  // That switches it off.
  double share;
  bool grows_with_age = false;
};

// Declares the function, which is in stages/, and gives its address.
#define COPPICE_STAGE(name) \
  [] {                      \
    extern MakeStage name;  \
    return name;            \
  }()

// The shares were tuned on the benchmark's small subjects and real libraries.
constexpr StageRow stage_table[] = {
    {COPPICE_STAGE(fresh_stage), Technique::fresh, 0.12},
    {COPPICE_STAGE(reached_stage), std::nullopt, 0.12},
    {COPPICE_STAGE(drift_stage), Technique::drift, 0.17},
    {COPPICE_STAGE(chain_stage), Technique::chains, 0.25},
    {COPPICE_STAGE(counted_stage), Technique::counts, 0.04, true},
    {COPPICE_STAGE(closeness_stage), Technique::closeness, 0.03, true},
    {COPPICE_STAGE(repair_stage), Technique::repair, 0.03},
    {COPPICE_STAGE(trace_stage), Technique::traces, 1.5},
    {COPPICE_STAGE(target_stage), Technique::targets, 1},
    {COPPICE_STAGE(example_stage), Technique::examples, 0.15},
    {COPPICE_STAGE(aim_stage), Technique::aim, 2},
    {COPPICE_STAGE(length_stage), Technique::lengths, 1},
};

namespace {

class Portfolio final : public Strategy {
 public:
  explicit Portfolio(Search& search) : search_(search), parents_{search} {
    search.on_entry = [this](const EntryPointer& entry, Novelty novelty) { welcome(entry, novelty); };
    for (const StageRow& row : stage_table) {
      if (!row.technique || search.uses(*row.technique)) accounts_.push_back({row, row.make(parents_)});
    }
  }

  // The stage that is furthest behind its share goes next.
  void step() override {
    Account& account = *std::ranges::min_element(accounts_, {}, &Account::progress);
    const std::uint64_t work = search_.work();
    const std::uint64_t executions = search_.executions();
    const std::uint64_t breakthroughs = search_.breakthroughs();
    account.stage(account.share);
    if (search_.work() == work) {
      account.progress += idle_work + static_cast<double>(work) / 64;
      if (++idle_steps_ > 4 * accounts_.size()) search_.try_fresh(1);
      return;
    }
    idle_steps_ = 0;
    const auto spent = static_cast<double>(search_.work() - work);
    const std::uint64_t found = search_.breakthroughs() - breakthroughs;
    if (account.technique && account.technique != Technique::fresh) {
      search_.payoff(*account.technique).uses += search_.executions() - executions;
      search_.payoff(*account.technique).finds += found;
    }
    const double age = account.grows_with_age ? std::min(static_cast<double>(work) / maturing_work, 2.0) : 0;
    account.progress +=
        spent / (account.share * (1 + age) *
                 boost(account, spent, static_cast<double>(found) + std::exchange(lesser_finds_, 0)));
  }

 private:
  struct Account : StageRow {
    Stage stage;
    double progress = 0;
    double recent_work = 0;
    double recent_finds = 0;
  };

  static constexpr double idle_work = 2000;
  static constexpr double least_boost = 0.1;    // It takes many finds by the others to fall so far.
  static constexpr double maturing_work = 1e8;  // About half a second.

  // The past counts for less as the search ages: each doubling of its work forgets most of it.
  double boost(Account& account, double spent, double found) {
    if (!search_.uses(Technique::adaptation)) return 1;
    const double kept = std::max(0.0, 1 - 2 * spent / (static_cast<double>(search_.work()) + 1));
    double all_work = 0;
    double all_finds = 0;
    account.recent_work += spent;
    account.recent_finds += found;
    for (Account& other : accounts_) {
      all_work += other.recent_work *= kept;
      all_finds += other.recent_finds *= kept;
    }
    const double expected = all_work > 0 ? all_finds * account.recent_work / all_work : 0;
    ++search_.payoff(Technique::adaptation).uses;
    return std::clamp((account.recent_finds + 2) / (expected + 2), least_boost, 1 / least_boost);
  }

  void welcome(const EntryPointer& entry, Novelty novelty) {
    if (search_.executions() == 0) return;  // A stored corpus is too large to try in turn.
    if (novelty == Novelty::reached) (entry->aim > 0 ? parents_.aimed : parents_.reached).welcome(entry);
    // A new count is progress where counts are few, and noise where they are many.
    if (novelty == Novelty::counted || novelty == Novelty::closer) {
      lesser_finds_ +=
          std::min(1.0, std::pow(16.0 / static_cast<double>(search_.corpus().entries().size()), 2));
    }
    if (novelty == Novelty::counted) parents_.counted.welcome(entry);
    if (novelty == Novelty::closer) parents_.close.welcome(entry);
  }

  Search& search_;
  Parents parents_;
  std::vector<Account> accounts_;
  std::size_t idle_steps_ = 0;
  double lesser_finds_ = 0;  // In the step under account.
};

}  // namespace

std::unique_ptr<Strategy> make_portfolio(Search& search) { return std::make_unique<Portfolio>(search); }

}  // namespace coppice::detail
