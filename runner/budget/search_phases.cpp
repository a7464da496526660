// A fresh search, which sees no stored input, prices the traces. Then the warm search goes on from all that
// is known, and for longer if it runs changed code.
#include "runner/budget/search_phases.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "runner/aim/aim.hpp"
#include "runner/budget/change_search.hpp"
#include "runner/budget/formula.hpp"
#include "runner/budget/ledger.hpp"
#include "runner/budget/pricing.hpp"
#include "runner/budget/search_totals.hpp"
#include "runner/harness/harness_inputs.hpp"
#include "tree/random.hpp"

namespace coppice::detail {
namespace {

using Limit = std::optional<Seconds>;  // Absent for none.

Limit lesser(Limit a, Limit b) { return a && (!b || *a <= *b) ? a : b; }

class SearchPhases : RunContext {
 public:
  explicit SearchPhases(const RunContext& context) : RunContext(context), budget_(options.budget) {}

  void search(const std::vector<PassingInput>& replayed) {
    run.budget = lesser(budget_.is_auto() ? budget_.floor : budget_.fixed, budget_.total);
    if (const std::string reason = reason_not_to_search(); !reason.empty()) return recorder.note(reason);
    claim_share();
    if (is_over()) return;

    SearchPlan warm = warm_plan(replayed);
    std::optional<Price> price;
    if (const std::optional<SearchPlan> fresh = fresh_plan(warm)) {
      run.search = recorder.search(session, *fresh);
      take_progress(run.search, true);
      if (budget_.is_auto()) run.budget = fresh->budget;
      if (is_over()) return;
      price = price_traces(*this, run.search, budget_.is_auto() && fresh->budget == budget_.cap / 2);
      go_on_from(run.search, warm, warm.corpus.size());
    }
    if (budget_.runs) warm.runs = *budget_.runs - std::min(*budget_.runs, run.search.executions);
    if (warm.runs == 0U || fixed_time_left() == Seconds::zero()) return;

    aim_at_changes(*this, warm);
    warm.budget = budget_.is_auto() ? decide_auto(price) : lesser(fixed_time_left(), share_left());
    if (warm.budget == Seconds::zero()) {
      if (run.search.executions == 0) recorder.note(no_budget_note());
      return;
    }
    ChangeSearch change(*this, run.search.elapsed);
    do {
      search_warm(warm);
    } while (budget_.is_auto() && !is_over() && (warm.budget = change.next_round(share_left())));
    report_changes(*this);
  }

 private:
  bool is_over() const { return interrupted() || (!run.failures.empty() && !options.session.keep_going); }

  // Leaves `plan` ready to go on from where it ended.
  void search_warm(SearchPlan& plan) {
    SearchResult result = recorder.search(session, plan);
    take_progress(result, false);
    const std::size_t replaced = result.corpus_complete ? result.corpus_loaded : 0;
    plan.corpus.erase(plan.corpus.begin(), plan.corpus.begin() + static_cast<std::ptrdiff_t>(replaced));
    go_on_from(result, plan, 0);
    run.search = add_phases(run.search, std::move(result));
  }

  std::string no_budget_note() const {
    return run.replayed == 0 ? "The budget is 0 and there is nothing to replay, so nothing was tested."
                             : "The budget is 0, so there was no search.";
  }

  // Empty when there will be a search.
  std::string reason_not_to_search() const {
    const Limit most = lesser(budget_.is_auto() ? budget_.cap : budget_.fixed, budget_.total);
    if (most == Seconds::zero() || budget_.runs == 0U) return no_budget_note();
    if (fixed_time_left() != Seconds::zero()) return {};
    return concat("Replaying took ", format_duration(run.replay_time), " of a budget of ",
                  format_duration(*budget_.fixed), ", so no time was left to search.");
  }

  Limit fixed_time_left() const {
    if (!budget_.fixed) return std::nullopt;
    const Seconds spent = (run.replayed > 0 ? run.replay_time : Seconds::zero()) + run.search.elapsed;
    return std::max(*budget_.fixed - spent, Seconds::zero());
  }

  void claim_share() {
    if (!budget_.total) return;
    const Seconds share =
        budget_.claim_share ? budget_.claim_share(probe_change_weight(*this)) : *budget_.total - age();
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

  SearchPlan warm_plan(const std::vector<PassingInput>& replayed) {
    SearchPlan plan;
    plan.seed = run.seed;
    for (const PassingInput& input : replayed) {
      if (!input.tree.empty()) plan.examples.push_back(input.tree);
    }
    for (const ReportedTrace& trace : run.traces) plan.traces.push_back(trace.frames);
    plan.corpus = stored_corpus(*this);
    add_harness_inputs(*this, plan);
    return plan;
  }

  // It gets half of each bound. Outside `auto` it may have all when the warm search would have no head start,
  // and a fixed time pays for it only then, since no price could change that budget.
  std::optional<SearchPlan> fresh_plan(const SearchPlan& warm) const {
    SearchPlan plan;
    for (const ReportedTrace& trace : run.traces) {
      if (!trace.provisional) plan.traces.push_back(trace.frames);
    }
    const bool has_head_start = !warm.corpus.empty() || !warm.examples.empty() || !warm.dictionary.empty();
    if (plan.traces.empty() || (has_head_start && budget_.fixed && !budget_.runs)) return std::nullopt;
    const unsigned parts = budget_.is_auto() || has_head_start ? 2 : 1;
    plan.seed = run.seed;
    plan.until_traces_reached = true;
    plan.budget = lesser(budget_.is_auto() ? budget_.cap : fixed_time_left(), share_left());
    if (plan.budget) *plan.budget /= parts;
    if (budget_.runs) plan.runs = *budget_.runs - *budget_.runs / parts * (parts - 1);
    return plan;
  }

  // Its corpus goes at `position` in the plan's, of which a short search loads only the start.
  static void go_on_from(const SearchResult& earlier, SearchPlan& plan, std::size_t position) {
    plan.seed = mix(plan.seed, 1);
    std::vector<std::string> trees;
    for (const CorpusInput& input : earlier.corpus) trees.push_back(input.tree);
    plan.corpus.insert(plan.corpus.begin() + static_cast<std::ptrdiff_t>(position), trees.begin(),
                       trees.end());
    for (const TraceProgress& progress : earlier.traces) {
      if (!progress.closest.empty()) plan.examples.push_back(progress.closest);
    }
  }

  void take_progress(const SearchResult& result, bool is_fresh) {
    for (std::size_t i = 0; i < result.traces.size(); ++i) {
      const TraceProgress& progress = result.traces[i];
      ReportedTrace& trace = run.traces[i];
      trace.advance(progress.reached_after ? trace.frames.size() : progress.frames_reached, progress.closest);
      if (!is_fresh) continue;
      trace.progress.reached_after = progress.reached_after;
      trace.progress.reached_after_executions = progress.reached_after_executions;
    }
  }

  // Returns the time for the warm search, and says why.
  Seconds decide_auto(const std::optional<Price>& price) {
    const Seconds cost = price ? price->seconds : Seconds::zero();
    const Seconds wanted = warm_budget(budget_, cost, run.search.elapsed);
    const Seconds warm = *lesser(wanted, share_left());
    run.budget = run.search.elapsed + warm;

    std::string rule = "as much";
    if (wanted > cost || !price) rule = "the floor";
    if (wanted < std::max(cost, budget_.floor)) rule = "the rest of the cap";
    if (warm < wanted) rule = "the rest of its share of the total budget";
    run.budget_reason = concat("Budget ", format_duration(*run.budget),
                               " (auto): ", price ? price->reason : "there is no trace to price", ", so the ",
                               price ? "warm " : "", "search gets ", rule, '.',
                               price && !price->comparison.empty() ? "\n  " + price->comparison : "");
    recorder.note(run.budget_reason);
    return warm;
  }

  const Budget& budget_;
  Limit share_end_;  // As an age of the run.
};

}  // namespace

void spend_budget(RunContext& context, const std::vector<PassingInput>& replayed) {
  SearchPhases(context).search(replayed);
}

}  // namespace coppice::detail
