// The order of a run's phases.
#include "runner/run/run_property.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/example.hpp"
#include "base/text.hpp"
#include "runner/budget/recorded_traces.hpp"
#include "runner/budget/search_phases.hpp"
#include "runner/budget/trace_verdict.hpp"
#include "runner/harness/harness_inputs.hpp"
#include "runner/project/system.hpp"
#include "runner/report/json_report.hpp"
#include "runner/run/raw_corpus.hpp"
#include "runner/run/replay_phase.hpp"
#include "runner/run/symbols.hpp"
#include "session/honesty.hpp"

namespace coppice::detail {
namespace {

void warn_of_missed_examples(const TestBinary& binary, Recorder& recorder) {
  std::vector<std::string> names;
  for (const PropertyInfo& property : binary.properties) names.push_back(property.name);
  for (const std::string& folder :
       orphaned_example_folders(binary.settings.get("examples"), binary.target(), names)) {
    recorder.warn(printable(concat("the examples in ", folder,
                                   " never run, since it is the folder of no property of ", binary.target(),
                                   "; move them to ", binary.target(), "/<property>/, or delete them")));
  }
  const std::string sources = binary.settings.get("source_dir");
  if (!sources.empty() && !path_exists(sources) && !path_exists(binary.settings.get("examples"))) {
    recorder.warn(printable(concat("no checked-in example runs, since the sources are no longer in ", sources,
                                   "; put them there, or build again")));
  }
}

std::vector<std::string> keyframes_never_true(RunContext& context,
                                              const std::vector<PassingInput>& replayed) {
  std::map<std::string, std::uint64_t>& counts = context.run.search.keyframes;
  std::vector<std::string> names;
  for (const std::string& name : context.binary.keyframes) {
    const auto reaches = [&](const PassingInput& input) { return frames_reached({name}, input.events) > 0; };
    if (counts[name] == 0 && std::none_of(replayed.begin(), replayed.end(), reaches)) names.push_back(name);
  }
  return names;
}

void run_phases(RunContext& context) {
  PropertyRun& run = context.run;
  const std::vector<PassingInput> replayed = replay_known_inputs(context);
  replay_seeds(context);
  if (interrupted() || (run.status != RunStatus::passed && !context.options.session.keep_going)) return;
  add_recorded_traces(context, replayed);
  spend_budget(context, replayed);

  // A search that was cut off cannot be blamed for what it did not get to.
  if (interrupted() || !run.failures.empty()) return;
  if (run.search.executions > 0) {
    for (const std::string& text : shortcomings(run.search)) context.recorder.error(printable(text));
  }
  run.keyframes_never_true = keyframes_never_true(context, replayed);
  settle_recorded_traces(context, replayed);
  judge_traces(context);
}

RunRecord to_run_record(const PropertyRun& run) {
  RunRecord record;
  record.key = run.key();
  record.revision = run.revision;
  record.status = run.verdict();
  record.budget_seconds = run.budget.value_or(Seconds::zero()).count();
  record.search_seconds = run.search.elapsed.count();
  record.executions = run.search.executions;
  record.replayed = run.replayed;
  record.coverage = run.search.coverage;
  record.corpus_size = run.search.corpus_size;
  record.details = run_details(run);
  if (run.status == RunStatus::passed && !run.searched_change.empty())
    record.details.set("searched_change", run.searched_change);
  return record;
}

}  // namespace

PropertyRun run_property(const TestBinary& binary, const PropertyInfo& property, const RunOptions& options,
                         Archive& archive, RunListener& listener) {
  PropertyRun run;
  run.target = binary.target();
  run.binary = binary.path;
  run.property = property;
  run.revision = archive.revision();
  run.seed = options.seed;
  run.coverage_kind = options.coverage.kind;
  listener.run_started(run);

  Recorder recorder(run, archive, listener);
  recorder.tell_database_problems();
  try {
    for (const std::string& note : options.coverage.notes) recorder.note(note);
    for (const std::string& warning : options.coverage.warnings) recorder.warn(warning);
    warn_of_missed_examples(binary, recorder);
    DebugSymbols symbols;
    Session session(binary, property, options.session, recorder, symbols);
    RunContext context{binary, options, archive, session, recorder, run};
    if (!options.dump_corpus.empty()) require_raw_input(session);
    run_phases(context);
    if (!options.dump_corpus.empty()) dump_corpus(context, options.dump_corpus);
  } catch (const Error& error) {
    recorder.report_unfinished();
    recorder.error(printable(error.what()));
  }
  run.search.corpus.clear();
  run.interrupted = interrupted();

  archive.write([&](Store& store) { store.runs().record(to_run_record(run)); });
  recorder.tell_database_problems();
  if (archive.is_unreadable() && run.failures.empty()) {
    recorder.error(
        "the database could not be read, so this is no pass: it may hold failures of this property");
  }
  listener.run_finished(run);
  return run;
}

}  // namespace coppice::detail
