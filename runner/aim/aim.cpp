// Gives a search the points of the changed code, and turns those that it hit back into lines.
#include "runner/aim/aim.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/failure_id.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/aim/changed_code.hpp"
#include "runner/aim/line_reach.hpp"

namespace coppice::detail {
namespace {

constexpr double weight_of_reaching = 4;  // A guess.
constexpr Seconds probe_budget{0.2};
constexpr std::size_t runs_looked_back = 8;
constexpr std::size_t max_hashed_file_bytes = std::size_t{64} << 20;

std::uint64_t runs_at(std::size_t place, const SearchResult& result) {
  return place < result.aim_runs.size() ? result.aim_runs[place] : 0;
}

bool was_run(const ChangedCode::Line& line, const SearchResult& result) {
  return std::ranges::any_of(line.places, [&](std::size_t place) { return runs_at(place, result) > 0; });
}

Exposure exposure_of(const ChangedCode& code, const SearchResult& result) {
  Exposure least;
  for (const ChangedCode::Line& line : code.lines) {
    for (const std::size_t place : line.places) {
      const std::uint64_t runs = runs_at(place, result);
      if (runs > 0 && (least.runs == 0 || runs < least.runs))
        least = {runs, concat(line.file, ':', line.number)};
    }
  }
  if (least.runs > 0) return least;
  for (const std::size_t place : code.same_function)
    least.runs = std::max(least.runs, runs_at(place, result));
  least.place = "a changed function";
  return least;
}

LineReach reach_of(const ChangedCode& code, const SearchResult& result) {
  LineReach reach = code.unreached;
  for (const ChangedCode::Line& line : code.lines) {
    if (was_run(line, result)) reach.mark_run(line.file, line.number);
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

void report_changes(RunContext& context) {
  const LineReach reach = reach_of(changed_code(context), context.run.search);
  if (reach.empty()) return;
  context.run.changes = reach.to_json();
  if (reach.line_count() > 0) context.recorder.note(printable(describe_reach(reach)));
}

Exposure exposure_of_change(const RunContext& context) {
  return exposure_of(changed_code(context), context.run.search);
}

std::string fingerprint_of_change(const RunContext& context) {
  const ChangedCode& code = changed_code(context);
  const auto ran = [&](const ChangedCode::Line& line) { return was_run(line, context.run.search); };
  const bool any_ran = std::ranges::any_of(code.lines, ran);
  std::set<std::string> files;
  for (const ChangedCode::Line& line : code.lines) {
    if (!any_ran || ran(line)) files.insert(line.file);
  }
  std::string listing = code.unreached.merge_base;
  try {
    const auto built_at = std::filesystem::last_write_time(context.binary.path);
    for (const std::string& file : files) {
      const std::filesystem::path path = std::filesystem::path(code.work_dir) / file;
      if (std::filesystem::last_write_time(path) > built_at) return {};
      listing += concat(file, '\0', content_hash(read_file(path, max_hashed_file_bytes)));
    }
  } catch (const std::exception&) {
    return {};  // It has been moved or deleted during the run.
  }
  return content_hash(listing);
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
  plan.corpus = stored_corpus(context);
  if (plan.corpus.empty()) return 1;

  const SearchResult result = context.session.search(plan);
  return exposure_of(code, result).runs > 0 || !result.failures.empty() ? weight_of_reaching : 1;
}

}  // namespace coppice::detail
