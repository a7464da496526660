// It counts inputs rather than seconds, so a change that is easy to reach leaves most of the cap unspent.
#include "runner/budget/change_search.hpp"

#include <algorithm>
#include <utility>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/aim/aim.hpp"
#include "runner/budget/formula.hpp"
#include "runner/budget/ledger.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t runs_remembered = 32;

bool has_priced_trace(const PropertyRun& run) {
  return std::ranges::any_of(run.traces, [](const ReportedTrace& trace) { return !trace.provisional; });
}

}  // namespace

std::optional<Seconds> ChangeSearch::next_round(std::optional<Seconds> share_left) {
  PropertyRun& run = context_.run;
  const Budget& budget = context_.options.budget;
  const Exposure least = exposure_of_change(context_);
  const std::uint64_t wanted = wanted_runs(budget);
  if (least.runs == 0 || (!has_begun_ && least.runs >= wanted)) return std::nullopt;
  if (!has_priced_trace(run)) {
    context_.recorder.note("It runs changed code, which `auto` would search for longer if it had a trace.");
    return std::nullopt;
  }
  if (!has_begun_ && was_searched_before()) return std::nullopt;

  const std::string place = printable(least.place);
  const std::string so_far =
      concat(grouped(least.runs), " of ", grouped(wanted), " inputs had reached ", place);
  const Seconds cap_left = budget.cap - std::max(*run.budget, run.search.elapsed);
  if (least.runs >= wanted || cap_left < least_search_time) {
    run.searched_change = fingerprint();
    conclude(least.runs >= wanted
                 ? concat("the search went on until ", plural(wanted, "input"), " had reached ", place)
                 : "the cap ended the search when " + so_far);
    return std::nullopt;
  }
  if (share_left && *share_left <= least_search_time) {
    conclude("its share of the total budget ran out when " + so_far);
    return std::nullopt;
  }
  if (!std::exchange(has_begun_, true)) {
    context_.recorder.note(concat("It runs changed code, so the search goes on until ",
                                  plural(wanted, "input"),
                                  " have reached each changed line that it runs, or until the cap."));
  }
  const Seconds round = std::min({further_time(run.search.elapsed - fresh_, least.runs, wanted), cap_left,
                                  share_left.value_or(cap_left)});
  *run.budget += round;
  return round;
}

// Of the change, and of all that decides how well it is searched. Empty when that cannot be told.
std::string ChangeSearch::fingerprint() const {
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
  return content_hash(join(parts, "\n"));
}

bool ChangeSearch::was_searched_before() {
  const Json own = fingerprint();
  if (own.text().empty()) return false;
  std::vector<RunRecord> runs;
  context_.archive.read(
      [&](Store& store) { runs = store.runs().recent(context_.run.key(), runs_remembered); });
  const bool was_searched = std::ranges::any_of(runs, [&](const RunRecord& run) {
    const Json* searched = run.details.find("searched_change");
    return searched != nullptr && *searched == own;
  });
  if (!was_searched) return false;
  context_.run.searched_change = own.text();
  context_.recorder.note("An earlier run has searched the changed code that it runs.");
  return true;
}

void ChangeSearch::conclude(const std::string& ending) {
  PropertyRun& run = context_.run;
  const std::string reason = concat("Budget ", format_duration(*run.budget),
                                    " in all (auto): it runs changed code, and ", ending, '.');
  run.budget_reason += '\n' + reason;
  context_.recorder.note(reason);
}

}  // namespace coppice::detail
