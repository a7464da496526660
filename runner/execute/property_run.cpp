// What a run's status is called, and how it ends a command.
#include "runner/execute/property_run.hpp"

#include <algorithm>

#include "runner/system/command.hpp"
#include "runner/system/json_fields.hpp"
#include "session/session.hpp"

namespace coppice::detail {

const char* status_name(RunStatus status) {
  constexpr const char* names[] = {"passed", "skipped", "trace-lost", "failed", "error"};
  return names[static_cast<std::size_t>(status)];
}

const char* PropertyRun::verdict() const {
  return interrupted && status == RunStatus::passed ? "interrupted" : status_name(status);
}

int exit_status_of(const std::vector<PropertyRun>& runs) {
  RunStatus worst = RunStatus::passed;
  for (const PropertyRun& run : runs) worst = std::max(worst, run.status);
  if (worst <= RunStatus::skipped && interrupted()) return exit_interrupted;
  if (worst == RunStatus::skipped && std::ranges::count(runs, RunStatus::passed, &PropertyRun::status) > 0)
    return exit_passed;
  constexpr ExitStatus statuses[] = {exit_passed, exit_skipped, exit_trace_lost, exit_failed, exit_error};
  return statuses[static_cast<std::size_t>(worst)];
}

Json labels_json(const SearchResult& search) {
  Json labels = Json::object();
  for (const auto& [name, count] : search.labels) labels.set(name, count.executions);
  return labels;
}

Json run_details(const PropertyRun& run) {
  const auto sample = [](const SearchProgress& progress) {
    return Json::array(
        {progress.elapsed.count(), progress.executions, progress.coverage, progress.corpus_size});
  };
  return Json::object({{"seed", run.seed},
                       {"coverage", run.coverage_kind},
                       {"interrupted", run.interrupted},
                       {"budget_reason", text_or_null(run.budget_reason)},
                       {"replay_seconds", run.replay_time.count()},
                       {"discarded", run.search.discarded},
                       {"discards", object_from(run.search.discards)},
                       {"changes", run.changes},
                       {"derived_keyframes", run.derived_keyframes},
                       {"history", array_from(run.search.history, sample)},
                       {"labels", labels_json(run.search)},
                       {"targets", object_from(run.search.targets)},
                       {"keyframes", object_from(run.search.keyframes)},
                       {"traces", array_from(run.traces, trace_json)}});
}

}  // namespace coppice::detail
