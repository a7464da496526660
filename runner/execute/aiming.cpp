// Gives a search the points of the changed code, and turns those that it hit back into lines.
#include "runner/execute/aiming.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/failure_id.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_hashed_file_bytes = std::size_t{64} << 20;
constexpr int lines_near_a_change = 20;  // A guess.

std::uint64_t most_inputs_at(const std::vector<CodeLine>& lines, const PointCounts& counts) {
  std::uint64_t most = 0;
  for (const CodeLine& line : lines) most = std::max(most, counts.inputs_at(line.module, line.points));
  return most;
}

std::uint64_t last_discovery_at(const CodeLine& line, const PointCounts& counts) {
  std::uint64_t last = 0;
  for (const std::uint64_t point : line.points) {
    if (const PointCounts::Reached* reached = counts.reached(line.module, point))
      last = std::max(last, reached->executions);
  }
  return last;
}

// An interpreter's loop has news for hours, of which little bears on one changed line in it.
std::uint64_t last_discovery_near(const ChangedCode& code, const PointCounts& counts) {
  std::uint64_t last = 0;
  for (const CodeLine& line : code.uses) last = std::max(last, last_discovery_at(line, counts));
  for (const CodeLine& line : code.surrounding) {
    const std::vector<LineRange>& changed = code.edits.lines.at(line.file);
    const auto next =
        std::ranges::lower_bound(changed, line.line - lines_near_a_change, {}, &LineRange::last);
    if (next != changed.end() && next->first <= line.line + lines_near_a_change)
      last = std::max(last, last_discovery_at(line, counts));
  }
  return last;
}

// Unlike a search's counts, the marks hold what ran in a replay, in shrinking and in a worker that died.
LineReach reach_of(const RunContext& context) {
  const ChangedCode& code = changed_code(context);
  LineReach reach = code.reach_of(code.lines.empty() ? ReachedCode() : context.session.reach().marks());
  for (const Failure& failure : context.run.failures) {
    for (const Frame& frame : failure.stack)  // A replay has no breakpoints.
      reach.mark_run(path_within(frame.file, code.work_dir), frame.line);
  }
  reach.cut_short = !context.run.failures.empty() || interrupted();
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

void Exposure::add(std::uint64_t its_inputs, const std::string& its_place) {
  if (its_inputs == 0 || (inputs != 0 && inputs <= its_inputs)) return;
  inputs = its_inputs;
  place = its_place;
}

const ChangedCode& changed_code(const RunContext& context) {
  return changed_code(context.binary, context.options.session, context.session.reach().opened_libraries(),
                      context.archive);
}

void aim_at_changes(RunContext& context, SearchPlan& plan) {
  const ChangedCode& code = changed_code(context);
  for (const std::string& problem : code.problems) context.recorder.note(printable(problem));
  plan.aim = code.aim;
  plan.notes_first_hits = !code.aim.empty();
  plan.dictionary.insert(plan.dictionary.end(), code.words.begin(), code.words.end());
}

void report_changes(RunContext& context) {
  const LineReach reach = reach_of(context);
  if (reach.empty()) return;
  context.run.changes = reach.to_json();
  if (reach.line_count() > 0) context.recorder.note(printable(describe_reach(reach)));
}

Exposure exposure_of_change(const RunContext& context, const PointCounts& counts) {
  const ChangedCode& code = changed_code(context);
  std::map<std::pair<std::string, int>, std::uint64_t> by_line;  // A header's may be in several modules.
  for (const CodeLine& line : code.lines)
    by_line[{line.file, line.line}] += counts.inputs_at(line.module, line.points);
  Exposure exposure;
  for (const auto& [line, inputs] : by_line) {
    const std::string place = concat(path_within(line.first, code.work_dir), ':', line.second);
    exposure.add(inputs, place);
    exposure.lines += inputs > 0 ? 1 : 0;
    if (inputs == 0 && exposure.missed.empty() && has_entered(code, counts, line.first, line.second))
      exposure.missed = place;
  }
  if (exposure.inputs == 0) exposure.add(most_inputs_at(code.uses, counts), "a use of a changed name");
  if (exposure.inputs == 0) exposure.add(most_inputs_at(code.surrounding, counts), "a changed function");
  exposure.last_discovery = last_discovery_near(code, counts);
  return exposure;
}

bool runs_changed_code(const RunContext& context) {
  return !context.run.aim.empty() && exposure_of_change(context, PointCounts(context)).inputs > 0;
}

bool has_entered(const ChangedCode& code, const PointCounts& counts, const std::string& file, int line) {
  const auto functions = code.edits.functions.find(file);
  if (functions == code.edits.functions.end()) return false;
  const auto function = std::ranges::lower_bound(functions->second, line, {}, &LineRange::last);
  if (function == functions->second.end() || function->first > line) return false;
  return std::ranges::any_of(code.surrounding, [&](const CodeLine& other) {
    return function->first <= other.line && other.line <= function->last && other.file == file &&
           counts.inputs_at(other.module, other.points) > 0;
  });
}

std::string fingerprint_of_change(const RunContext& context) {
  const ChangedCode& code = changed_code(context);
  const PointCounts counts(context);
  std::set<std::string> files;
  for (const std::vector<CodeLine>* lines : {&code.lines, &code.uses, &code.surrounding}) {
    for (const CodeLine& line : *lines) {
      if (counts.inputs_at(line.module, line.points) > 0) files.insert(line.file);
    }
  }
  std::string listing = code.unreached.merge_base;
  for (const ChangedName& name : code.edits.names) {
    if (name.file.empty()) {
      listing += ' ' + name.name;
    } else {
      files.insert(name.file);
    }
  }
  try {
    const auto built_at = std::filesystem::last_write_time(context.binary.path);
    for (const std::string& file : files) {
      if (std::filesystem::last_write_time(file) > built_at) return {};
      listing += concat(file, '\0', content_hash(read_file(file, max_hashed_file_bytes)));
    }
  } catch (const std::exception&) {
    return {};  // It has been moved or deleted during the run.
  }
  return content_hash(listing);
}

}  // namespace coppice::detail
