// The stored corpus runs first. A fresh search, which sees no stored input, prices the traces. Then the warm
// search goes on from all that is known, and for longer if there is reason to.
#include "runner/execute/search_phases.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "runner/execute/aiming.hpp"
#include "runner/execute/derived_keyframes.hpp"
#include "runner/execute/further_search.hpp"
#include "runner/execute/harness_inputs.hpp"
#include "runner/execute/pricing.hpp"
#include "runner/plan/formula.hpp"
#include "runner/plan/ledger.hpp"

namespace coppice::detail {
namespace {

using Limit = std::optional<Seconds>;  // Absent for none.

// A guess at what it is worth to have run every input.
constexpr int floors_to_enumerate = 5;

Limit lesser(Limit a, Limit b) { return a && (!b || *a <= *b) ? a : b; }

class SearchPhases : RunContext {
 public:
  explicit SearchPhases(const RunContext& context)
      : RunContext(context), budget_(options.budget), keyframes_(*this) {}

  void spend(const ReplayPhase& replay) {
    search(replay);
    keyframes_.conclude();
  }

 private:
  void search(const ReplayPhase& replay) {
    run.budget = lesser(budget_.is_auto() ? budget_.floor : budget_.fixed, budget_.total);
    const bool will_search =
        lesser(budget_.is_auto() ? budget_.cap : budget_.fixed, budget_.total) != Seconds::zero() &&
        budget_.runs != 0U;
    SearchPlan warm = warm_plan(replay.passing(), will_search);
    const std::vector<std::string>& samples = replay.accepted().samples();
    warm.corpus.insert(warm.corpus.end(), samples.begin(), samples.end());
    run_corpus(warm);
    if (is_over()) return will_search ? report_changes(*this) : void();
    keyframes_.find_lost();
    if (!will_search) return recorder.note(no_budget_note());
    if (keyframes_.aim_at_lost(warm)) run_corpus(warm);
    if (is_over()) return report_changes(*this);
    claim_share();
    if (budget_.is_auto() && !budget_.runs && !replay.wants_executions() && exhausts_domain(warm))
      return report_changes(*this);

    std::optional<Price> price;
    if (const std::optional<SearchPlan> fresh = fresh_plan()) {
      const SearchResult alone = search_afresh(*fresh);
      fresh_time_ = alone.elapsed;
      if (budget_.is_auto()) run.budget = fresh->budget;
      if (is_over()) return;
      price = price_traces(*this, alone, budget_.is_auto() && fresh->budget == budget_.cap / 2);
    }
    if (budget_.runs) warm.runs = *budget_.runs - std::min(*budget_.runs, run.search.executions);
    if (warm.runs == 0U || fixed_time_left() == Seconds::zero()) return;

    warm.budget = budget_.is_auto() ? decide_auto(price) : lesser(fixed_time_left(), share_left());
    if (warm.budget == Seconds::zero()) {
      if (run.search.executions == 0) recorder.note(no_budget_note());
      return;
    }
    budget_.is_auto() ? search_on_evidence(warm, price) : search_round(warm);
    report_changes(*this);
  }

  void search_on_evidence(SearchPlan& warm, const std::optional<Price>& price) {
    FurtherSearch further(*this, keyframes_, has_history_, price ? price->seconds : Seconds::zero());
    run.budget_may_grow = true;
    do {
      search_round(warm);
      if (is_over()) break;
      further.weigh_evidence();
      if (budget_.claim_surplus && share_left() <= least_search_time && further.is_gaining())
        share_end_ = age() + budget_.claim_surplus();
    } while ((warm.budget = further.next_round(share_left())));

    if (const std::string reason = is_over() ? "the search was cut short" : further.reason();
        !reason.empty()) {
      run.budget_reason = concat("Budget ", format_duration(*run.budget), " (auto): ", reason, '.');
      if (price) run.budget_reason += concat("\n  Before that, ", price->reason, '.');
    }
    if (price && !price->comparison.empty()) run.budget_reason += "\n  " + price->comparison;
    if (!is_over()) recorder.note(run.budget_reason);
  }

  bool is_over() const {
    return interrupted() || session.skip_reason() ||
           (!run.search.failures.empty() && !options.session.keep_going);
  }

  // The session keeps what it is given, so `plan` is left without it.
  void run_corpus(SearchPlan& plan) {
    const Clock::time_point start = Clock::now();
    plan.runs = 0;
    search_round(plan);
    has_head_start_ =
        has_head_start_ || !plan.corpus.empty() || !plan.examples.empty() || !plan.dictionary.empty();
    plan.runs.reset();
    plan.aims_anew = false;
    plan.corpus.clear();
    if (run.search.failures.empty()) run.replay_time += Clock::now() - start;
  }

  // Returns whether there is no need to search.
  bool exhausts_domain(SearchPlan plan) {
    plan.enumerates = true;
    plan.budget = lesser(std::min(floors_to_enumerate * budget_.floor, budget_.cap / 2), share_left());
    search_round(plan);
    if (!run.search.is_exhaustive) return is_over();
    run.budget_reason = concat("Budget auto: the search was exhaustive, as the generators make only ",
                               plural(run.search.executions, "input"), '.');
    recorder.note(run.budget_reason);
    return true;
  }

  void search_round(const SearchPlan& plan) {
    recorder.search(session, plan);
    for (std::size_t i = 0; i < run.search.traces.size(); ++i) {
      const TraceProgress& progress = run.search.traces[i];
      ReportedTrace& trace = run.traces[i];
      trace.advance(progress.reached_after ? trace.frames.size() : progress.frames_reached, progress.closest);
    }
  }

  // Returns what it cost by itself, without an enumeration that was given up before it.
  SearchResult search_afresh(const SearchPlan& plan) {
    const SearchProgress before = run.search;
    search_round(plan);
    SearchResult alone = run.search;
    alone.elapsed -= before.elapsed;
    alone.executions -= before.executions;
    for (std::size_t i = 0; i < alone.traces.size(); ++i) {
      TraceProgress& progress = alone.traces[i];
      if (!progress.reached_after) continue;
      run.traces[i].progress.reached_after = *progress.reached_after -= before.elapsed;
      run.traces[i].progress.reached_after_executions = progress.reached_after_executions =
          progress.reached_after_executions.value_or(0) - before.executions;
    }
    return alone;
  }

  std::string no_budget_note() const {
    return run.replayed + run.search.corpus_run == 0
               ? "The budget is 0 and there is nothing to replay, so nothing was tested."
               : "The budget is 0, so there was no search.";
  }

  Limit fixed_time_left() const {
    if (!budget_.fixed) return std::nullopt;
    return std::max(*budget_.fixed - run.search.elapsed, Seconds::zero());
  }

  void claim_share() {
    if (!budget_.total) return;
    const double weight =
        keyframes_.has_lost_by_change() || runs_changed_code(*this) ? weight_of_reaching : 1;
    const Seconds share = budget_.claim_share ? budget_.claim_share(weight) : *budget_.total - age();
    share_end_ = age() + share;
    if (budget_.is_auto()) return;
    run.budget = lesser(budget_.fixed, share_left());
    if (!budget_.fixed || run.budget == budget_.fixed) return;
    run.budget_reason = concat("Budget ", format_duration(*run.budget), ": its share of the total of ",
                               format_duration(*budget_.total), '.');
    recorder.note(run.budget_reason);
  }

  Seconds age() const { return Clock::now() - run.started_at; }

  Limit share_left() const {
    if (!share_end_) return std::nullopt;
    return std::max(*share_end_ - age(), least_search_time);
  }

  SearchPlan warm_plan(const std::vector<PassingInput>& replayed, bool will_search) {
    SearchPlan plan;
    plan.seed = run.seed;
    for (const PassingInput& input : replayed) {
      if (will_search && !input.tree.empty()) plan.examples.push_back(input.tree);
    }
    for (const ReportedTrace& trace : run.traces) plan.traces.push_back(trace.frames);
    plan.corpus = stored_corpus(*this);
    has_history_ = !plan.corpus.empty();
    keyframes_.add_witnesses(plan);
    add_seeds(*this, plan, will_search);
    if (!will_search) return plan;
    add_dictionary(*this, plan);
    aim_at_changes(*this, plan);
    keyframes_.aim_at_new(plan);
    return plan;
  }

  // It gets half of each bound. Outside `auto` it may have all when the warm search would have no head start,
  // and a fixed time pays for it only then, since no price could change that budget.
  std::optional<SearchPlan> fresh_plan() const {
    SearchPlan plan;
    for (const ReportedTrace& trace : run.traces) {
      if (!trace.provisional) plan.traces.push_back(trace.frames);
    }
    if (plan.traces.empty() || (has_head_start_ && budget_.fixed && !budget_.runs)) return std::nullopt;
    const unsigned parts = budget_.is_auto() || has_head_start_ ? 2 : 1;
    plan.seed = run.seed;
    plan.is_fresh = plan.until_traces_reached = true;
    plan.budget = lesser(budget_.is_auto() ? budget_.cap : fixed_time_left(), share_left());
    if (plan.budget) *plan.budget /= parts;
    if (budget_.runs) plan.runs = *budget_.runs - *budget_.runs / parts * (parts - 1);
    return plan;
  }

  // Returns the time for the warm search, with the reason that stands if there is no other.
  Seconds decide_auto(const std::optional<Price>& price) {
    const Seconds cost = price ? price->seconds : Seconds::zero();
    const Seconds wanted = warm_budget(budget_, cost, fresh_time_);
    const Seconds warm = *lesser(wanted, share_left());
    run.budget = fresh_time_ + warm;

    std::string rule = "as much";
    if (wanted > cost || !price) rule = "the floor";
    if (wanted < std::max(cost, budget_.floor)) rule = "the rest of the cap";
    if (warm < wanted) rule = "the rest of its share of the total budget";
    run.budget_reason = concat("Budget ", format_duration(*run.budget),
                               " (auto): ", price ? price->reason : "it runs no changed code", ", so the ",
                               price ? "warm " : "", "search gets ", rule, '.');
    return warm;
  }

  const Budget& budget_;
  DerivedKeyframes keyframes_;
  bool has_history_ = false;
  bool has_head_start_ = false;
  Seconds fresh_time_{};
  Limit share_end_;  // As an age of the run.
};

}  // namespace

void spend_budget(RunContext& context, const ReplayPhase& replay) { SearchPhases(context).spend(replay); }

}  // namespace coppice::detail
