// The order of a run's phases.
#include "runner/execute/run_property.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/binary/symbols.hpp"
#include "runner/execute/aiming.hpp"
#include "runner/execute/harness_inputs.hpp"
#include "runner/execute/orphans.hpp"
#include "runner/execute/raw_corpus.hpp"
#include "runner/execute/recorded_traces.hpp"
#include "runner/execute/replay_phase.hpp"
#include "runner/execute/search_phases.hpp"
#include "runner/execute/trace_verdict.hpp"
#include "session/honesty.hpp"

namespace coppice::detail {
namespace {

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
  find_orphaned_examples(context);
  adopt_orphaned_failures(context);
  ReplayPhase replay(context);
  const std::vector<PassingInput>& replayed = replay.passing();
  replay_seeds(context);
  if (interrupted() || context.session.skip_reason()) return;
  if (run.status != RunStatus::passed && !context.options.session.keep_going) return;
  add_recorded_traces(context, replayed);
  spend_budget(context, replay);
  for (const std::string& omission : run.search.omissions) context.recorder.warn(printable(omission));
  if (!context.session.skip_reason()) replay.accepted().challenge();
  context.recorder.report_the_rest();
  replay.accepted().remember_passes(replayed);

  // A search that was cut off cannot be blamed for what it did not get to.
  if (interrupted() || !run.failures.empty() || context.session.skip_reason()) return;
  if (run.search.executions > 0) {
    for (const std::string& text : idle_rules(run.search)) context.recorder.note(printable(text));
    for (const std::string& text : shortcomings(run.search)) context.recorder.error(printable(text));
  }
  replay.judge_flaky_passes();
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
  if (run.status == RunStatus::passed && !run.further_search.is_null())
    record.details.set("further_search", run.further_search);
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
    DebugSymbols symbols;
    Session session(binary, property, options.session, recorder, symbols);
    RunContext context{binary, options, archive, session, recorder, run};
    if (!options.dump_corpus.empty()) require_raw_input(session);
    run_phases(context);
    recorder.report_the_rest();
    if (!run.failures.empty() && run.changes.is_null()) report_changes(context);
    if (!options.dump_corpus.empty()) dump_corpus(context, options.dump_corpus);
    if (session.skip_reason()) recorder.skip(*session.skip_reason());
    if (const std::optional<std::string> problem = session.end())
      run.failures.empty() ? recorder.error(*problem) : recorder.warn(*problem);
  } catch (const Skipped& skipped) {
    recorder.report_the_rest();
    recorder.skip(skipped.what());
  } catch (const Error& error) {
    recorder.report_the_rest();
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
