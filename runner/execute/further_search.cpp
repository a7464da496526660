#include "runner/execute/further_search.hpp"

#include <algorithm>
#include <utility>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/plan/formula.hpp"
#include "runner/plan/ledger.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t runs_remembered = 32;

bool has_priced_trace(const PropertyRun& run) {
  return std::ranges::any_of(run.traces, [](const ReportedTrace& trace) { return !trace.provisional; });
}

double ratio_of(std::uint64_t count, std::uint64_t whole) {
  return static_cast<double>(count) / static_cast<double>(std::max<std::uint64_t>(whole, 1));
}

}  // namespace

FurtherSearch::FurtherSearch(RunContext& context, DerivedKeyframes& keyframes, bool has_history,
                             Seconds trace_cost)
    : context_(context),
      keyframes_(keyframes),
      has_history_(has_history),
      trace_cost_(trace_cost),
      fresh_(context.run.search) {}

void FurtherSearch::weigh_evidence() {
  const PropertyRun& run = context_.run;
  Exposure exposure;
  if (!run.aim.empty()) {
    const PointCounts counts(context_);
    exposure = exposure_of_change(context_, counts);
    keyframes_.add_new_to(exposure, counts);
  }
  runs_change_ = exposure.inputs > 0;
  if (!std::exchange(has_recalled_, true)) recall();
  effort_ = {earlier_.time + std::max(*run.budget, run.search.elapsed) - fresh_.elapsed,
             earlier_.executions + run.search.executions - fresh_.executions,
             earlier_.inputs + exposure.inputs};
  needs_.clear();
  if (runs_change_ && !was_done_earlier_) add_needs_of_change(exposure);
  if (keyframes_.has_lost_by_change() && !was_done_earlier_) add_need_of_lost();
  add_need_of_discovery();
}

void FurtherSearch::add_needs_of_change(const Exposure& exposure) {
  const Budget& budget = context_.options.budget;
  const SearchResult& search = context_.run.search;
  const std::string cause = "it runs changed code";
  const std::string count =
      concat(plural(effort_.inputs, "input"), " had reached ", printable(exposure.place));
  needs_.push_back(
      {time_for_change(budget, exposure.lines, effort_.inputs, effort_.time), cause, count, "only " + count});

  const double found_at =
      ratio_of(exposure.last_discovery - std::min(exposure.last_discovery, fresh_.executions),
               search.executions - fresh_.executions);
  if (found_at > 0) {
    needs_.push_back({earlier_.time + 2 * found_at * (effort_.time - earlier_.time), cause,
                      "discovery there had dried up", "it was still discovering there", true});
  }
  if (!exposure.missed.empty()) {
    const std::string place = printable(exposure.missed);
    needs_.push_back({time_for_missed_code(budget), cause, concat(place, " seemed out of reach"),
                      concat("no input had reached ", place)});
  }
  if (trace_cost_ > Seconds::zero()) {
    needs_.push_back({patience * trace_cost_, cause,
                      concat("it had had ", patience, " times its trace's cost"),
                      concat("it had had less than ", patience, " times its trace's cost")});
  }
}

void FurtherSearch::add_need_of_lost() {
  const std::string cause = "it had lost key-frames";
  const KeyframeIds lost = keyframes_.still_lost();
  if (lost.empty()) return needs_.push_back({Seconds::zero(), cause, "they were regained", ""});
  const std::uint64_t dearest =
      std::ranges::max(lost, {}, [&](std::uint64_t id) { return keyframes_.cost_of(id); });
  const std::string place = "the one at " + printable(keyframes_.named(dearest).place());
  needs_.push_back({effort_.time * ratio_of(patience * keyframes_.cost_of(dearest), effort_.executions),
                    cause, concat(place, " had had ", patience, " times its old cost"),
                    place + " was still lost"});
}

void FurtherSearch::add_need_of_discovery() {
  std::string cause =
      changed_code(context_).lacks_base ? "this clone lacks the base" : keyframes_.blindness();
  if (!cause.empty()) {
    cause = "no change can be seen, since " + cause;
  } else if (!has_history_) {
    cause = "it has no history";
  }
  if (cause.empty() || has_priced_trace(context_.run)) return;
  const SearchResult& search = context_.run.search;
  needs_.push_back({is_discovering(search) ? effort_.time + search.elapsed / 2 : Seconds::zero(), cause,
                    "discovery had dried up", "it was still discovering", true});
}

bool FurtherSearch::is_gaining() const {
  return std::ranges::any_of(needs_,
                             [&](const Need& need) { return need.is_discovery && need.time > effort_.time; });
}

std::optional<Seconds> FurtherSearch::next_round(std::optional<Seconds> share_left) {
  if (needs_.empty()) {
    if (was_done_earlier_ && (runs_change_ || keyframes_.has_lost_by_change()))
      reason_ = "an earlier run has searched this change";
    return std::nullopt;
  }
  const Budget& budget = context_.options.budget;
  const Need& need = *std::ranges::max_element(needs_, {}, &Need::time);
  const Seconds cap_left = budget.cap - effort_.time - fresh_.elapsed;
  Seconds round =
      std::min({next_round_time(effort_.time, need.time), cap_left, share_left.value_or(cap_left)});
  if (need.time <= effort_.time) {
    conclude(concat(need.cause, ", and the search went on until ", need.met), true);
  } else if (cap_left < least_search_time) {
    conclude(concat(need.cause, ", and the cap ended the search when ", need.unmet), true);
  } else if (share_left && *share_left <= least_search_time) {
    conclude(concat(need.cause, ", and its share of the total budget ran out when ", need.unmet), false);
  } else if (round = std::max(round, least_search_time);
             budget.claim_more && (round = budget.claim_more(round)) < least_search_time) {
    conclude(concat(need.cause, ", and the next run will go on, as its share of this one ran out when ",
                    need.unmet),
             false);
  } else {
    *context_.run.budget += round;
    return round;
  }
  return std::nullopt;
}

// Of what is searched for, and of all that decides how well. Empty when that cannot be told.
std::string FurtherSearch::fingerprint() const {
  const KeyframeIds lost = keyframes_.still_lost();
  if (!runs_change_ && lost.empty()) return context_.archive.build().tree;
  const std::string change = fingerprint_of_change(context_);
  if (change.empty()) return {};
  const RunOptions& options = context_.options;
  std::vector<std::string> parts = options.session.without;
  parts.push_back(concat(change, ' ', options.session.strategy, ' ', context_.run.coverage_kind, ' ',
                         format_duration(options.budget.cap)));
  parts.push_back(concat(context_.binary.path, ' ', context_.binary.settings.get("config"), ' ',
                         join(context_.binary.sanitizers, " ")));
  for (const ReportedTrace& trace : context_.run.traces)
    parts.push_back(Json::array_of(trace.frames).compact());
  for (const std::uint64_t id : lost) parts.push_back(concat(id));
  return content_hash(join(parts, "\n"));
}

void FurtherSearch::recall() {
  const std::string own = fingerprint();
  const bool is_of_change = own != context_.archive.build().tree;
  std::vector<RunRecord> runs;
  context_.archive.read(
      [&](Store& store) { runs = store.runs().recent(context_.run.key(), runs_remembered); });
  for (const RunRecord& run : runs) {
    const Json* further = run.details.find("further_search");
    if (further == nullptr || own.empty() || further->at("of").text() != own) continue;
    if (further->at("done").as_bool()) {
      was_done_earlier_ = is_of_change;
    } else {
      earlier_ = {Seconds(further->at("seconds").as_double()), further->at("executions").as_uint(),
                  further->at("inputs").as_uint()};
      has_history_ = has_history_ && is_of_change;
    }
    context_.run.further_search = *further;
    return;
  }
}

void FurtherSearch::conclude(const std::string& reason, bool is_done) {
  reason_ = reason;
  context_.run.further_search = Json::object({{"of", fingerprint()},
                                              {"done", is_done},
                                              {"seconds", effort_.time.count()},
                                              {"executions", effort_.executions},
                                              {"inputs", effort_.inputs}});
}

}  // namespace coppice::detail
