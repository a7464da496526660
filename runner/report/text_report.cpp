// The words of a run.
#include "runner/report/text_report.hpp"

#include <algorithm>
#include <utility>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/report/summary.hpp"
#include "runner/system/console.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

// Later lines come at twice the time, so a night's search takes a dozen.
constexpr Seconds first_log_line{10};

// A second ID for one failure confuses, so it is told only to someone who may not wait for the first.
constexpr Seconds slow_shrinking{1};

std::string heading_of(const Failure& failure) {
  const std::string id = short_id(failure.hash);
  switch (failure.source) {
    case Failure::Source::example: return "example " + printable(failure.example_path);
    case Failure::Source::database: return concat("stored failure ", id, " (", failure.origin, ')');
    case Failure::Source::search: break;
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
  is_first_run_ = has_announced_search_ = false;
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

void TextReport::loading(std::uint64_t run, std::uint64_t stored) {
  show_progress(concat("Running the stored corpus: ", grouped(run), " of ", plural(stored, "input")));
}

void TextReport::search_started(const PropertyRun& run, const SearchPlan& plan) {
  budget_ = plan.budget;
  runs_ = plan.runs;
  std::vector<std::string> bounds;
  if (budget_) bounds.push_back(format_duration(*budget_) + (run.budget_may_grow ? " or more" : ""));
  if (runs_) bounds.push_back(plural(*runs_, "execution"));
  if (budget_) *budget_ += run.search.elapsed;
  if (runs_) *runs_ += run.search.executions;
  if (has_announced_search_) return;  // A further round goes on with it.
  has_announced_search_ = !plan.is_fresh;
  restart_progress();
  if (plan.until_traces_reached) {
    return print_line(concat("Searching afresh until ",
                             plan.traces.size() == 1 ? "the trace is" : "every trace is",
                             " reached, for at most ", join(bounds, " or "), '.'));
  }
  print_line(concat(
      "Searching for ", join(bounds, " or "),
      run.search.corpus_run == 0 ? "" : ", from " + plural(run.search.corpus_run, "stored input"), '.'));
}

void TextReport::searching(const SearchProgress& progress) {
  std::string left;
  if (budget_) {
    left = format_duration(std::max(*budget_ - progress.elapsed, Seconds::zero())) + " left, ";
  } else if (runs_) {
    left = plural(*runs_ - std::min(*runs_, progress.executions), "execution") + " left, ";
  }
  // Until a worker first reports, these two are unknown.
  const std::string found = concat(", ", plural(progress.coverage, "coverage point"), ", ",
                                   plural(progress.corpus_size, "input"), " kept");
  show_progress(concat("Searching: ", left, execution_rate(progress),
                       progress.coverage + progress.corpus_size > 0 ? found : ""));
}

void TextReport::failure_found(const Failure& failure) {
  const std::string when = failure.found_after_executions == 0
                               ? "among the stored inputs"
                               : concat("after ", plural(failure.found_after_executions, "execution"), " (",
                                        format_duration(failure.found_after), ')');
  print_line(concat("Found a failure ", when, failure.saved ? ", and saved it." : "."));
  untold_id_ = failure.saved ? short_id(failure.hash) : "";
  restart_progress();
}

void TextReport::shrinking(std::uint64_t executions, std::uint64_t nodes) {
  if (!untold_id_.empty() && Clock::now() - phase_started_at_ >= slow_shrinking) {
    print_line(concat("Still shrinking. Meanwhile it is saved as ", std::exchange(untold_id_, {}), '.'));
  }
  show_progress(concat("Shrinking: ", plural(executions, "execution"), ", down to size ", grouped(nodes)));
}

std::string TextReport::commands_for(const Failure& failure) const {
  const std::vector<std::string> by_binary{"--binary", binary_.path};
  if (failure.source == Failure::Source::example) {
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

void TextReport::failure_reported(const PropertyRun& run, const Failure& failure) {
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
  print_line(describe_failure(failure));
  print_line(concat('\n', commands_for(failure), '\n'));
}

void TextReport::run_finished(const PropertyRun& run) { print_line(summarise(run)); }

}  // namespace coppice::detail
