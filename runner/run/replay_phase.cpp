// Replays what is already known, and decides which of it turns the run red.
#include "runner/run/replay_phase.hpp"

#include <algorithm>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/run/stored_failure.hpp"
#include "session/examples.hpp"

namespace coppice::detail {
namespace {

class ReplayPhase : RunContext {
 public:
  explicit ReplayPhase(const RunContext& context) : RunContext(context) {}

  std::vector<PassingInput> replay_all() {
    examples_ = replay_examples(session, binary, run.property.name);
    for (const ExampleOutcome& example : examples_) {
      if (!example.error.empty() || example.example.trace.empty()) continue;
      run.traces.push_back({example.example.trace, example.path, {}});
    }
    for (const ExampleOutcome& example : examples_) judge_example(example);

    std::vector<StoredFailure> stored;
    archive.read([&](Store& store) { stored = store.failures().of(run.key()); });
    for (const StoredFailure& failure : stored) {
      if (!interrupted()) replay_stored(failure);
    }
    return std::move(passing_);
  }

 private:
  void count(const Replay& replay, const std::string& failure_hash = {}) {
    recorder.count_replay();
    if (!replay.failure) passing_.push_back({replay.tree, failure_hash, replay.events});
    for (ReportedTrace& trace : run.traces)
      trace.advance(frames_reached(trace.frames, replay.events), replay.tree);
  }

  void judge_example(const ExampleOutcome& example) {
    if (example.replay) count(*example.replay);
    if (example.fails()) {
      ReportedFailure failure;
      static_cast<Failure&>(failure) = *example.replay->failure;
      failure.source = ReportedFailure::Source::example;
      failure.example_path = example.path;
      if (example.is_accepted()) failure.known = example.example.known;
      for (const std::string& text : example.replay->notices) {
        if (std::find(failure.notices.begin(), failure.notices.end(), text) == failure.notices.end()) {
          failure.notices.push_back(text);
        }
      }
      recorder.report(std::move(failure));
    } else if (!example.error.empty()) {
      recorder.error(example.error);
    } else if (const std::string text = describe_example(example, run.target, run.property.name);
               !text.empty()) {
      recorder.note(text);
    }
  }

  const ExampleOutcome* example_where(const std::function<bool(const ExampleOutcome&)>& matches) const {
    const auto found = std::find_if(examples_.begin(), examples_.end(), matches);
    return found == examples_.end() ? nullptr : &*found;
  }

  // Records the outcome, and returns the history as it was before.
  FailureHistory record(const StoredFailure& stored, const Replay& replay) {
    FailureHistory history;
    archive.read([&](Store& store) { history = archive.history().judge(store.failures().outcomes(stored)); });
    if (missing_sanitizer(stored, replay, binary)) return history;
    archive.write(
        [&](Store& store) { store.failures().record_outcome(stored.hash, result_of(replay), run.revision); });
    return history;
  }

  void replay_stored(const StoredFailure& stored) {
    const ExampleOutcome* promoted = example_where([&](const ExampleOutcome& example) {
      return example.replay &&
             failure_hash(run.target, run.property.name, *example.example.input) == stored.hash;
    });
    const bool is_flaky = stored.kind == "flaky";
    const auto replay_input = [&] {
      return replay_stored_input(session, stored.input, stored.tree, is_flaky);
    };
    // One pass of its example says too little of a flaky failure, but a known one never turns the run red.
    const bool is_in_doubt = promoted != nullptr && is_flaky && !promoted->fails();
    if (promoted != nullptr && (!is_in_doubt || promoted->example.known)) {
      const FailureHistory before = record(stored, is_in_doubt ? replay_input() : *promoted->replay);
      if (promoted->fails() || missing_sanitizer(stored, *promoted->replay, binary)) return;
      passing_.push_back({{}, stored.hash, promoted->replay->events});
      if (awaits_fix(before)) replay_unshrunk(stored, before);
      return;
    }
    const Replay replay = replay_input();
    if (interrupted() && !replay.failure) return;  // It may not have run to its end.
    const FailureHistory before = record(stored, replay);
    const std::string id = short_id(stored.hash);
    if (result_of(replay) == ReplayResult::stale) {
      run.stale.push_back(id);
      recorder.note(
          concat("Stored failure ", id, " is stale here, and is kept: ",
                 replay.reason.empty() ? "its generator cannot make it" : printable(replay.reason)));
      return;
    }
    if (const std::optional<std::string> sanitizer = missing_sanitizer(stored, replay, binary)) {
      count(replay);
      return recorder.note(concat("Stored failure ", id, " was found by ", printable(*sanitizer),
                                  ", which this build lacks, so its state stays as it was."));
    }
    count(replay, stored.hash);
    if (replay.failure) return judge_stored(stored, *replay.failure, before);
    if (!awaits_fix(before)) return;
    recorder.note(concat("Stored failure ", id,
                         is_flaky ? ", which is flaky, passed every replay this time." : " passes now."));
    replay_unshrunk(stored, before);
  }

  static bool awaits_fix(const FailureHistory& history) {
    return history.failed_here && history.state != FailureState::fixed;
  }

  // A fix may cure the simplest input and not the one that was found. That one is then a failure of its own.
  // It is tried only with the fix, or a later bug that it met would be given this one's history.
  void replay_unshrunk(const StoredFailure& stored, const FailureHistory& before) {
    if (!stored.unshrunk || interrupted()) return;
    const Replay replay = session.replay(*stored.unshrunk, Excluded::skip);
    if (!replay.failure || session.ignores(*replay.failure)) return;
    StoredFailure found;
    found.hash = replay.failure->hash;
    found.found_in = stored.found_in;
    archive.write(
        [&](Store& store) { store.failures().save(to_record(run.key(), *replay.failure), run.revision); });
    recorder.note(concat("The input that was shrunk to ", short_id(stored.hash), " still fails."));
    judge_stored(found, *replay.failure, before);
  }

  void judge_stored(const StoredFailure& stored, const Failure& replayed, const FailureHistory& before) {
    session.ignore(replayed);
    // The example was edited, or a type gained a field, but both still load as one value.
    const auto same_value = [&](const ExampleOutcome& example) {
      return example.fails() && !replayed.tree.empty() && example.replay->tree == replayed.tree;
    };
    if (example_where(same_value) != nullptr) return;

    ReportedFailure failure;
    static_cast<Failure&>(failure) = replayed;
    failure.hash = stored.hash;
    failure.source = ReportedFailure::Source::database;
    failure.origin = describe_origin(stored, before);
    failure.saved = true;
    const ExampleOutcome* accepted = example_where([&](const ExampleOutcome& example) {
      return example.is_accepted() && example.replay->failure->identity == replayed.identity;
    });
    if (accepted != nullptr) {
      failure.known = accepted->example.known;
    } else if (!stored.unshrunk) {
      shrink_stored(failure, replayed);
    }
    const auto same_id = [&](const Failure& other) { return other.hash == failure.hash; };
    if (std::none_of(run.failures.begin(), run.failures.end(), same_id)) recorder.report(std::move(failure));
  }

  // Its runner was killed, or told not to shrink. One that was minimal from the start takes few executions.
  void shrink_stored(ReportedFailure& failure, const Failure& replayed) {
    if (replayed.tree.empty() || options.session.shrink_limit == Seconds::zero()) return;
    const Clock::time_point start = Clock::now();
    const Failure shrunk = session.shrink(replayed);
    run.replay_time -= Clock::now() - start;  // Shrinking lies outside the budget.
    if (shrunk.hash == replayed.hash) return;
    failure.saved = recorder.save_shrunk(failure.hash, shrunk);
    static_cast<Failure&>(failure) = shrunk;
  }

  static std::string describe_origin(const StoredFailure& stored, const FailureHistory& before) {
    if (stored.found_in.commit.empty()) return "found by an earlier run";
    const std::string found = "found at " + describe_revision(stored.found_in);
    if (!before.failed_here) return "from another branch, " + found;
    const bool was_fixed = before.fixed_in && before.state != FailureState::open;
    return was_fixed ? concat("regressed, ", found, " and fixed at ", describe_revision(*before.fixed_in))
                     : found;
  }

  std::vector<ExampleOutcome> examples_;
  std::vector<PassingInput> passing_;
};

}  // namespace

std::vector<PassingInput> replay_known_inputs(RunContext& context) {
  const Clock::time_point start = Clock::now();
  std::vector<PassingInput> passing = ReplayPhase(context).replay_all();
  context.run.replay_time += Clock::now() - start;
  return passing;
}

}  // namespace coppice::detail
