#include "session/diagnosis.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <csignal>

#include <filesystem>
#include "base/error.hpp"
#include "base/text.hpp"
#include "session/sanitizer_report.hpp"
#include "session/user_frames.hpp"

namespace coppice::detail {
namespace {

using IncidentKind = Incident::Kind;

std::string place_in_identity(const std::string& file, int line) {
  return concat(" at ", std::filesystem::path(file).lexically_normal().string(),
                line != 0 ? concat(':', line) : "");
}

// Where an overflow strikes is chance. The calls that recur are not, and the last by name stands for them.
const Frame* recurring_frame(const std::vector<Frame>& stack) {
  const auto place = [](const Frame& frame) { return std::tie(frame.function, frame.file, frame.line); };
  const Frame* chosen = nullptr;
  for (const Frame& frame : stack) {
    const auto is_alike = [&](const Frame& other) { return place(other) == place(frame); };
    if (std::ranges::count_if(stack, is_alike) > 2 && (chosen == nullptr || place(frame) > place(*chosen)))
      chosen = &frame;
  }
  return chosen;
}

class Diagnosis {
 public:
  Diagnosis(SessionContext& context, WorkerProcess& worker, const std::optional<Death>& death)
      : context_(context),
        worker_(worker),
        incident_(worker.status().incident),
        death_(death),
        output_(worker.output()) {}

  Failure make(std::string_view sought) && {
    const IncidentKind kind = incident_.kind;
    if (kind == IncidentKind::error) throw Error(std::string(incident_.message.view()));
    if (kind == IncidentKind::check) {
      failed_check();
    } else if (kind == IncidentKind::memory || (death_ && death_->cause == Death::Cause::memory)) {
      out_of_memory(kind == IncidentKind::memory ? incident_.message.view() : "");
    } else if (kind == IncidentKind::exception) {
      const std::string_view what = incident_.message.view();
      locate("exception", concat("uncaught ", incident_.type.view(), what.empty() ? "" : ": ", what),
             incident_.type.view());
    } else if (death_ && death_->cause == Death::Cause::timeout) {
      hung();
    } else if (kind == IncidentKind::leak) {
      leaked(sought);
    } else if (kind == IncidentKind::descriptors || kind == IncidentKind::worn_out) {
      locate("leak", std::string(incident_.message.view()), "of descriptors");
    } else if (death_) {
      died(death_->wait_status);
    } else {
      locate("crash", "the worker's own memory was overwritten", "overwritten");
    }
    const Status& status = worker_.status();
    if (death_ && status.phase == Phase::idle && status.runs > 0) {
      failure_.notices.emplace_back(
          "The worker died between two executions, so this input, the last that it ran, may be innocent.");
    }
    // A search's output is that of many inputs.
    if (worker_.job() == WorkerProcess::Job::probing || status.runs == 0)
      failure_.output = output_.substr(0, report_start_);
    if (report_start_ < output_.size())
      failure_.output += readable_report(context_, output_.substr(report_start_));
    return std::move(failure_);
  }

 private:
  void failed_check() {
    failure_.kind = "check";
    failure_.message = incident_.message.view();
    failure_.file = incident_.file.view();
    failure_.line = incident_.line;
    failure_.identity = "check" + place_in_identity(failure_.file, failure_.line);
  }

  void hung() {
    const std::string time = format_duration(death_->timeout);
    const Phase phase = worker_.status().phase;
    locate("timeout",
           phase == Phase::starting || phase == Phase::ending ? concat("it was still running after ", time)
           : phase == Phase::idle
               ? concat("the worker was stuck for ", time)
               : concat("the input ran for more than ", format_duration(context_.options.input_timeout),
                        " (INPUT_TIMEOUT)"),
           {});
    failure_.identity = failure_.kind;  // Where the alarm catches it is chance.
  }

  void out_of_memory(std::string_view what) {
    locate("memory",
           what.empty() ? concat("the input took more than ", format_size(context_.options.memory_limit),
                                 " (MEMORY_LIMIT)")
                        : concat("the input asked for more memory than there is: ", what),
           {});
    failure_.identity = failure_.kind;
  }

  std::optional<SanitizerReport> take_report() {
    std::optional<SanitizerReport> report =
        worker_.sanitized() ? find_sanitizer_report(output_) : std::nullopt;
    if (report) report_start_ = report->start;
    return report;
  }

  void leaked(std::string_view sought) {
    std::vector<Leak> leaks = take_report() ? leaks_in(output_.substr(report_start_)) : std::vector<Leak>();
    if (leaks.empty()) leaks.push_back({"LeakSanitizer: a leak", {}});
    Failure chosen;
    int best_rank = -1;
    for (const Leak& leak : leaks) {
      failure_ = {};
      locate("leak", leak.headline, {}, leak.allocated_at);
      const int rank = failure_.identity == sought ? 2 : context_.known.contains(failure_.identity) ? 0 : 1;
      if (rank > std::exchange(best_rank, std::max(best_rank, rank))) chosen = failure_;
    }
    failure_ = std::move(chosen);
  }

  void died(int wait_status) {
    // A sanitizer aborts, and the user's own handler may turn that into an exit.
    const bool aborted =
        WIFEXITED(wait_status) ? incident_.kind != IncidentKind::exit : WTERMSIG(wait_status) == SIGABRT;
    if (aborted && ended_by_sanitizer()) return;
    if (incident_.kind == IncidentKind::stack_overflow) return overflowed();
    const std::string how = describe_wait_status(wait_status);
    if (WIFEXITED(wait_status)) {
      // The status may come from the input, so it tells bugs apart only where no stack can.
      return locate("exit", concat("the code under test ended the process, with ", how),
                    incident_.kind == IncidentKind::exit ? "" : how);
    }
    const std::string_view printed = trimmed(output_);
    const std::string_view last_line = printed.substr(printed.rfind('\n') + 1);
    const std::size_t assertion = aborted ? last_line.find("Assertion ") : std::string::npos;
    locate(
        "crash",
        assertion != std::string::npos ? std::string(last_line.substr(assertion)) : concat("killed by ", how),
        how.substr(0, how.find(" (")));
  }

  bool ended_by_sanitizer() {
    if (worker_.sanitized() &&
        output_.find("LeakSanitizer has encountered a fatal error") != std::string::npos) {
      throw Error(
          "LeakSanitizer cannot work here, as it needs ptrace; allow that, or set "
          "ASAN_OPTIONS=detect_leaks=0");
    }
    std::optional<SanitizerReport> report = take_report();
    if (const std::string bug(incident_.type.view());
        !report && incident_.kind == IncidentKind::signal && !bug.empty())
      report = {0, "AddressSanitizer: " + bug, bug};
    if (!report) return false;
    const std::string& bug = report->bug;
    if (bug == "allocation-size-too-big" || bug == "out-of-memory" || bug == "calloc-overflow") {
      out_of_memory(bug);
    } else if (bug == "stack-overflow") {
      overflowed();
    } else {
      locate("sanitizer", report->headline, bug);
    }
    return true;
  }

  void overflowed() {
    locate("crash", "stack overflow", "stack overflow");
    const Frame* recurring = recurring_frame(failure_.stack);
    failure_.identity =
        concat("crash stack overflow", recurring != nullptr ? " in " + recurring->function : "");
    if (recurring != nullptr && recurring->line != 0)
      std::tie(failure_.file, failure_.line) = std::tie(recurring->file, recurring->line);
  }

  void locate(const char* kind, std::string message, std::string_view detail) {
    const Stack& stack = incident_.stack;
    const std::size_t depth =
        incident_.kind == IncidentKind::none ? 0 : std::min<std::size_t>(stack.depth, stack.addresses.size());
    locate(kind, std::move(message), detail,
           code_points(std::span(stack.addresses).first(depth), worker_.code()));
  }

  // The identity is the kind, its detail and the place of the user's top frame.
  void locate(const char* kind, std::string message, std::string_view detail,
              std::span<const CodePoint> stack) {
    failure_.kind = kind;
    failure_.message = std::move(message);
    failure_.stack = user_frames(context_, stack);
    failure_.identity = concat(kind, detail.empty() ? "" : " ", detail);
    if (failure_.stack.empty()) return;
    failure_.identity += place_in_identity(failure_.stack[0].file, failure_.stack[0].line);
    const auto placed =
        std::ranges::find_if(failure_.stack, [](const Frame& frame) { return frame.line != 0; });
    if (placed != failure_.stack.end())
      std::tie(failure_.file, failure_.line) = std::tie(placed->file, placed->line);
  }

  SessionContext& context_;
  WorkerProcess& worker_;
  const Incident& incident_;
  const std::optional<Death>& death_;
  std::string_view output_;
  std::size_t report_start_ = std::string::npos;  // Of a sanitizer's report, within the output.
  Failure failure_;
};

}  // namespace

Failure diagnose(SessionContext& context, WorkerProcess& worker, const std::optional<Death>& death,
                 std::string_view sought) {
  worker.note_failure();
  return Diagnosis(context, worker, death).make(sought);
}

}  // namespace coppice::detail
