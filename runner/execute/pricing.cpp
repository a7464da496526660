// Reads a trace's earlier costs before it stores the new one, so that no cost is compared with itself.
#include "runner/execute/pricing.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "runner/plan/formula.hpp"
#include "runner/plan/trace.hpp"

namespace coppice::detail {
namespace {

class Pricing : RunContext {
 public:
  Pricing(const RunContext& context, const SearchResult& fresh, bool had_full_time)
      : RunContext(context),
        fresh_(fresh),
        had_full_time_(had_full_time),
        base_(archive.repository().base()) {
    if (base_) base_history_.emplace(History::of_base(archive.repository(), *base_));
  }

  Price price(std::size_t index) {
    const ReportedTrace& trace = run.traces[index];
    const TraceCost cost = cost_of(fresh_.traces[index]);
    const std::optional<TraceCost> usual = median_cost(costs_in(archive.history(), trace));
    const std::vector<TraceCost> on_base = base_ ? costs_in(*base_history_, trace) : std::vector<TraceCost>();
    const bool is_usually_dearer = usual && usual->seconds > cost.seconds;

    // Giving up early says nothing of a trace that usually takes longer.
    if (is_usual_search() && (cost.reached || had_full_time_ || !is_usually_dearer)) {
      archive.write([&](Store& store) { store.traces().record_cost(run.key(), trace.frames, cost); });
    }
    if (is_usual_search() && is_much_dearer(cost, on_base)) call_out(trace, cost, *median_cost(on_base));
    return {Seconds(is_usually_dearer ? usual->seconds : cost.seconds),
            concat(describe_trace(trace), " cost ", describe_cost(cost),
                   is_usually_dearer ? ", and usually " + describe_cost(*usual) : ""),
            compare(cost, median_cost(on_base))};
  }

 private:
  // An experiment's costs would mislead later runs.
  bool is_usual_search() const {
    return options.session.without.empty() && options.session.strategy == SessionOptions().strategy;
  }

  TraceCost cost_of(const TraceProgress& progress) const {
    return {run.revision, progress.reached_after.value_or(fresh_.elapsed).count(),
            progress.reached_after_executions.value_or(fresh_.executions),
            progress.reached_after.has_value()};
  }

  std::vector<TraceCost> costs_in(const History& history, const ReportedTrace& trace) {
    std::vector<TraceCost> costs;
    archive.read([&](Store& store) {
      costs = store.traces().recent_costs(run.key(), trace.frames, history, recent_cost_count);
    });
    return costs;
  }

  std::string compare(const TraceCost& cost, const std::optional<TraceCost>& on_base) const {
    if (!base_) return {};
    const std::string branch = printable(base_->branch);
    if (!on_base) return concat("No cost on ", branch, " is known to compare it with.");
    const std::string there = concat("On ", branch, " it costs ", describe_cost(*on_base));
    if (!cost.reached || !on_base->reached || on_base->executions == 0) return there + '.';
    const double ratio = static_cast<double>(cost.executions) / static_cast<double>(on_base->executions);
    return concat(there, "; here it took ", three_digits(ratio), " times the executions.");
  }

  void call_out(const ReportedTrace& trace, const TraceCost& cost, const TraceCost& on_base) {
    recorder.warn(concat(describe_trace(trace), " is much dearer to reach than on ", printable(base_->branch),
                         ": ", describe_cost(cost), " against ", describe_cost(on_base),
                         ". If this change was not meant to make \"", describe_frames(trace.frames),
                         "\" rarer, look at what it did."));
  }

  const SearchResult& fresh_;
  bool had_full_time_;
  std::optional<Base> base_;
  std::optional<History> base_history_;
};

}  // namespace

Price price_traces(RunContext& context, const SearchResult& fresh, bool had_full_time) {
  Pricing pricing(context, fresh, had_full_time);
  Price dearest;
  for (std::size_t i = 0; i < fresh.traces.size(); ++i) {
    if (Price price = pricing.price(i); price.seconds >= dearest.seconds) dearest = std::move(price);
  }
  return dearest;
}

}  // namespace coppice::detail
