// The words of a run.
#include "runner/report/text_report.hpp"

#include <algorithm>
#include <utility>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/project/system.hpp"
#include "runner/report/console.hpp"
#include "runner/report/summary.hpp"

namespace coppice::detail {
namespace {

// Later lines come at twice the time, so a night's search takes a dozen.
constexpr Seconds first_log_line{10};

// A second ID for one failure confuses, so it is told only to someone who may not wait for the first.
constexpr Seconds slow_shrinking{1};

std::string heading_of(const ReportedFailure& failure) {
  const std::string id = short_id(failure.hash);
  switch (failure.source) {
    case ReportedFailure::Source::example: return "example " + printable(failure.example_path);
    case ReportedFailure::Source::database: return concat("stored failure ", id, " (", failure.origin, ')');
    case ReportedFailure::Source::search: break;
  }
  if (failure.shrink_executions == 0) return "failure " + id;
  return concat("failure ", id, " (shrunk in ", plural(failure.shrink_executions, "execution"), ')');
}

}  // namespace

std::string stored_failure_commands(const std::string& hash, const std::vector<std::string>& flags) {
  return concat("Replay:  ", pasteable({"replay", short_id(hash)}, flags),
                "\nPromote: ", pasteable({"promote", short_id(hash)}, flags), '\n');
}

void TextReport::run_started(const PropertyRun& run) {
  print_line(concat(is_first_run_ ? "" : "\n", full_name(run.key()), ", seed ", run.seed));
  is_first_run_ = false;
  restart_progress();
}

void TextReport::message(const Message& message) {
  switch (message.level) {
    case Message::Level::note: print_line(message.text); break;
    case Message::Level::error: print_error(message.text); break;
    case Message::Level::warning:
      if (warned_.insert(message.text).second) print_warning(message.text);
      break;
  }
}

void TextReport::restart_progress() {
  phase_started_at_ = Clock::now();
  next_log_line_ = first_log_line;
}

void TextReport::show_progress(const std::string& text) {
  show_status(text);
  const Seconds elapsed = Clock::now() - phase_started_at_;
  if (is_terminal() || elapsed < next_log_line_) return;
  print_line(text);
  next_log_line_ = 2 * elapsed;
}

void TextReport::replaying(const PropertyRun& run) {
  show_status("Replayed " + plural(run.replayed, "input"));
}

void TextReport::search_started(const PropertyRun&, const SearchPlan& plan) {
  budget_ = plan.budget;
  runs_ = plan.runs;
  restart_progress();
  std::vector<std::string> bounds;
  if (budget_) bounds.push_back(format_duration(*budget_));
  if (runs_) bounds.push_back(plural(*runs_, "execution"));
  if (plan.until_traces_reached) {
    return print_line(concat("Searching afresh until ",
                             plan.traces.size() == 1 ? "the trace is" : "every trace is",
                             " reached, for at most ", join(bounds, " or "), '.'));
  }
  print_line(concat("Searching for ", join(bounds, " or "),
                    plan.corpus.empty() ? "" : ", from " + plural(plan.corpus.size(), "stored input"), '.'));
}

void TextReport::searching(const SearchProgress& progress) {
  std::string left;
  if (budget_) {
    left = format_duration(*budget_ - progress.elapsed) + " left, ";
  } else if (runs_) {
    left = plural(*runs_ - std::min(*runs_, progress.executions), "execution") + " left, ";
  }
  // Until a worker first reports, these two are unknown.
  const std::string found = concat(", ", plural(progress.coverage, "coverage point"), ", ",
                                   plural(progress.corpus_size, "input"), " kept");
  show_progress(concat("Searching: ", left, execution_rate(progress),
                       progress.coverage + progress.corpus_size > 0 ? found : ""));
}

void TextReport::failure_found(const ReportedFailure& failure) {
  print_line(concat("Found a failure after ", plural(failure.found_after_executions, "execution"), " (",
                    format_duration(failure.found_after), ')', failure.saved ? ", and saved it." : "."));
  untold_id_ = failure.saved ? short_id(failure.hash) : "";
  restart_progress();
}

void TextReport::shrinking(std::uint64_t executions, std::uint64_t nodes) {
  if (!untold_id_.empty() && Clock::now() - phase_started_at_ >= slow_shrinking) {
    print_line(concat("Still shrinking. Meanwhile it is saved as ", std::exchange(untold_id_, {}), '.'));
  }
  show_progress(concat("Shrinking: ", plural(executions, "execution"), ", down to size ", grouped(nodes)));
}

std::string TextReport::commands_for(const ReportedFailure& failure) const {
  const std::vector<std::string> by_binary{"--binary", binary_.path};
  if (failure.source == ReportedFailure::Source::example) {
    return concat("Replay: ", pasteable({"replay", failure.example_path}, command_flags_.value_or(by_binary)),
                  '\n');
  }
  if (failure.saved && command_flags_) {
    return stored_failure_commands(failure.hash, *command_flags_) +
           (environment_variable("CI")
                ? "In your own clone, give this log to `coppice replay -` or `coppice promote -`.\n"
                : "");
  }
  return concat("It is in no database. With this output saved as test.log:\nReplay:  ",
                pasteable({"replay", "-"}, by_binary), " < test.log\nPromote: ",
                pasteable({"promote", "-", "--examples", binary_.settings.get("examples")}), " < test.log\n");
}

void TextReport::failure_reported(const PropertyRun& run, const ReportedFailure& failure) {
  untold_id_.clear();
  if (failure.known) {
    // Without the value, so that `promote -` takes only what is new from this log.
    print_line(concat(coloured(Colour::yellow, "KNOWN"), ' ', heading_of(failure), " still fails (",
                      printable(failure.kind),
                      failure.file.empty() ? "" : " at " + printable(failure.location()),
                      "): ", printable(*failure.known)));
    for (const std::string& notice : failure.notices) print_line(indent(printable(notice), "  "));
    return;
  }
  print_line(concat('\n', coloured(Colour::red, "FAILED"), ' ', full_name(run.key()), " (",
                    printable(failure.kind), "): ", heading_of(failure)));
  print_line(describe_failure(failure, run.target, run.property.name));
  print_line(concat('\n', commands_for(failure), '\n'));
}

void TextReport::run_finished(const PropertyRun& run) { print_line(summarise(run)); }

}  // namespace coppice::detail
