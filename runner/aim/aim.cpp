// Gives a search the points of the changed code, and turns those that it hit back into lines.
#include "runner/aim/aim.hpp"

#include <algorithm>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/aim/changed_code.hpp"
#include "runner/aim/line_reach.hpp"

namespace coppice::detail {
namespace {

constexpr double weight_of_reaching = 4;  // A guess.
constexpr Seconds probe_budget{0.2};
constexpr std::size_t runs_looked_back = 8;

LineReach reach_of(const ChangedCode& code, const SearchResult& result) {
  LineReach reach = code.unreached;
  const auto was_hit = [&](std::size_t place) {
    return place < result.aim_reached.size() && result.aim_reached[place];
  };
  for (const ChangedCode::Line& line : code.lines) {
    if (std::ranges::any_of(line.places, was_hit)) reach.mark_run(line.file, line.number);
  }
  // A worker that died took its last hits with it.
  for (const Failure& failure : result.failures) {
    for (const Frame& frame : failure.stack)
      reach.mark_run(path_within(frame.file, code.work_dir), frame.line);
  }
  reach.cut_short = !result.failures.empty() || interrupted();
  return reach;
}

std::string describe_reach(const LineReach& reach) {
  const std::string count =
      concat("Ran ", grouped(reach.run_count()), " of ", plural(reach.line_count(), "line"),
             " of code changed since ", reach.base, " (", short_id(reach.merge_base), ").");
  if (reach.cut_short || reach.run_count() == reach.line_count()) return count;
  return concat(count, " Not reached: ", reach.list_missed(8), '.');
}

}  // namespace

void aim_at_changes(RunContext& context, SearchPlan& plan) {
  const ChangedCode& code = changed_code(context);
  for (const std::string& problem : code.problems) context.recorder.note(printable(problem));
  plan.aim = code.aim;
}

void report_changes(RunContext& context, const SearchPlan&, const SearchResult& result) {
  const LineReach reach = reach_of(changed_code(context), result);
  if (reach.empty()) return;
  context.run.changes = reach.to_json();
  if (reach.line_count() > 0) context.recorder.note(printable(describe_reach(reach)));
}

double change_weight(Archive& archive, const PropertyKey& key) {
  std::vector<RunRecord> runs;
  archive.read([&](Store& store) { runs = store.runs().recent(key, runs_looked_back); });
  for (const RunRecord& run : runs) {
    if (run.executions == 0 || run.revision.branch != archive.revision().branch) continue;
    return LineReach::of_run(run).run_count() > 0 ? weight_of_reaching : 1;
  }
  return 1;
}

double probe_change_weight(RunContext& context) {
  const ChangedCode& code = changed_code(context);
  if (code.aim.empty()) return 1;
  SearchPlan plan;
  plan.aim = code.aim;
  plan.runs = 1;
  plan.budget = probe_budget;
  context.archive.read([&](Store& store) {
    for (CorpusEntry& entry : store.entries().best(context.run.key(), CorpusLimits().entries)) {
      plan.corpus.push_back(std::move(entry.tree));
    }
  });
  if (plan.corpus.empty()) return 1;

  // In a session of its own, so that a failure is left for the real search to report.
  SessionOptions options = context.options.session;
  options.shrink_limit = Seconds::zero();
  options.jobs = 1;
  Observer silent;
  Symbols no_symbols;
  const SearchResult result =
      Session(context.binary, context.run.property, options, silent, no_symbols).search(plan);
  return reach_of(code, result).run_count() > 0 || !result.failures.empty() ? weight_of_reaching : 1;
}

}  // namespace coppice::detail
