// Counts what was tested, so that a pass can be judged.
#include "runner/report/summary.hpp"

#include <algorithm>
#include <charconv>
#include <map>

#include "base/text.hpp"
#include "runner/system/console.hpp"
#include "session/honesty.hpp"

namespace coppice::detail {
namespace {

std::string verdict_of(const PropertyRun& run) {
  switch (run.status) {
    case RunStatus::passed: break;
    case RunStatus::skipped: return coloured(Colour::yellow, "was skipped");
    case RunStatus::trace_lost: return coloured(Colour::red, "lost a trace");
    case RunStatus::failed: return coloured(Colour::red, "failed");
    case RunStatus::error: return coloured(Colour::red, "could not be run as written");
  }
  return run.interrupted ? coloured(Colour::yellow, "was interrupted") : coloured(Colour::green, "passed");
}

std::string shortest_form(double number) {
  char digits[32];
  return {digits, std::to_chars(digits, digits + sizeof digits, number).ptr};
}

std::string listed_line(std::string_view heading, const std::vector<std::string>& items) {
  return items.empty() ? "" : concat("\n  ", heading, ": ", printable(join(items, ", ")));
}

std::string search_lines(const PropertyRun& run) {
  const SearchResult& search = run.search;
  const std::string effort =
      concat("\n  Searched for ", format_duration(search.elapsed), " at ", execution_rate(search));
  // A worker that dies before its first report takes its counts with it, and zeros would mislead.
  if (run.status == RunStatus::failed && search.coverage == 0 && search.corpus_size == 0) return effort;
  const std::uint64_t accepted = std::max(search.executions, search.discarded + 1) - search.discarded;
  std::vector<std::string> labels;
  for (const auto& [name, count] : search.labels) {
    const double share = static_cast<double>(count.executions) / static_cast<double>(accepted);
    labels.push_back(concat(name, ' ', three_digits(100 * share), '%'));
  }
  std::vector<std::string> targets;
  for (const auto& [name, score] : search.targets) targets.push_back(concat(name, ' ', shortest_form(score)));
  const auto reached = std::count_if(run.traces.begin(), run.traces.end(),
                                     [](const ReportedTrace& trace) { return trace.reached(); });
  return concat(effort,
                run.coverage_kind == "none" ? " without coverage"
                                            : concat("; reached ", plural(search.coverage, "coverage point"),
                                                     " (", run.coverage_kind, ')'),
                "; kept ", plural(search.corpus_size, "input"),
                run.traces.empty() ? "" : concat("; traces reached ", reached, " of ", run.traces.size()),
                listed_line("Labels", labels), listed_line("Best targets", targets),
                listed_line("Key-frames never true", run.keyframes_never_true));
}

}  // namespace

std::string full_name(const PropertyKey& key) { return printable(concat(key.target, '.', key.property)); }

std::string execution_rate(const SearchProgress& progress) {
  const double seconds = progress.elapsed.count();
  return abbreviated(seconds > 0 ? static_cast<double>(progress.executions) / seconds : 0) + "/s";
}

std::string summarise(const PropertyRun& run) {
  if (run.status == RunStatus::skipped)
    return concat(full_name(run.key()), ' ', verdict_of(run), ": ", run.skip_reason);
  const SearchResult& search = run.search;
  return concat(full_name(run.key()), ' ', verdict_of(run), ". ", count_inputs(run.replayed, search),
                run.known_failures.empty() ? "" : "; " + plural(run.known_failures.size(), "known failure"),
                search.executions > 0 ? search_lines(run) : "");
}

std::string summarise_all(const std::vector<PropertyRun>& runs, std::size_t planned) {
  std::map<std::string, std::size_t> counts;
  for (const PropertyRun& run : runs) ++counts[run.verdict()];
  if (runs.size() < planned) counts["not run"] = planned - runs.size();
  std::vector<std::string> parts;
  for (const auto& [word, count] : counts) parts.push_back(concat(count, ' ', word));
  return concat(planned, " properties: ", join(parts, ", "));
}

}  // namespace coppice::detail
