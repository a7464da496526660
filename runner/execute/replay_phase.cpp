#include "runner/execute/replay_phase.hpp"

#include <algorithm>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

bool awaits_fix(const FailureHistory& history) {
  return history.failed_here && history.state != FailureState::fixed;
}

std::string describe_origin(const Failure& stored, const FailureHistory& before) {
  if (stored.found_in.commit.empty()) return "found by an earlier run";
  const std::string found = "found at " + describe_revision(stored.found_in);
  if (!before.failed_here) return "from another branch, " + found;
  const bool was_fixed = before.fixed_in && before.state != FailureState::open;
  return was_fixed ? concat("regressed, ", found, " and fixed at ", describe_revision(*before.fixed_in))
                   : found;
}

}  // namespace

ReplayPhase::ReplayPhase(RunContext& context) : RunContext(context) {
  const Clock::time_point start = Clock::now();
  archive.read([&](Store& store) { stored_ = store.failures().of(run.key()); });
  examples_ = replay_examples(session, binary, run.property.name);
  accepted_.emplace(context, examples_, stored_);
  for (const ExampleOutcome& example : examples_) {
    if (example.error.empty() && !example.example.trace.empty())
      run.traces.push_back({example.example.trace, example.path, {}});
  }
  for (const ExampleOutcome& example : examples_) judge_example(example);
  for (const Failure& failure : stored_) {
    if (!interrupted()) replay_stored(failure);
  }
  run.replay_time += Clock::now() - start;
}

void ReplayPhase::count(const Replay& replay, const std::string& failure_hash) {
  recorder.count_replay();
  if (!replay.failure) passing_.push_back({replay.tree, failure_hash, replay.events});
  for (ReportedTrace& trace : run.traces)
    trace.advance(frames_reached(trace.frames, replay.events), replay.tree);
}

void ReplayPhase::judge_example(const ExampleOutcome& example) {
  if (example.replay) count(*example.replay);
  if (example.fails()) {
    Failure failure = *example.replay->failure;
    failure.source = Failure::Source::example;
    failure.example_path = example.path;
    if (example.is_accepted()) failure.known = example.example.known;
    for (const std::string& text : example.replay->remarks()) failure.notices.push_back(text);
    report(std::move(failure));
  } else if (!example.error.empty()) {
    recorder.error(printable(example.error));
  } else if (const std::string text = describe_example(example); !text.empty()) {
    recorder.note(text);
  }
}

const ExampleOutcome* ReplayPhase::example_where(
    const std::function<bool(const ExampleOutcome&)>& matches) const {
  const auto found = std::ranges::find_if(examples_, matches);
  return found == examples_.end() ? nullptr : &*found;
}

std::vector<ReplayOutcome> ReplayPhase::outcomes_of(const Failure& stored) {
  std::vector<ReplayOutcome> outcomes;
  archive.read([&](Store& store) { outcomes = store.failures().outcomes(stored); });
  return outcomes;
}

Evidence ReplayPhase::record(const Failure& stored, const StoredReplay& replay, std::uint64_t executions) {
  Evidence evidence = weigh(stored, replay, executions, outcomes_of(stored), binary, archive.repository());
  if (evidence.outcome) {
    archive.write([&](Store& store) {
      store.failures().record_outcome(stored.hash, *evidence.outcome, run.revision, archive.build());
    });
  }
  return evidence;
}

void ReplayPhase::replay_stored(const Failure& stored) {
  const ExampleOutcome* promoted = example_where([&](const ExampleOutcome& example) {
    return example.replay &&
           failure_hash(run.target, run.property.name, *example.example.input) == stored.hash;
  });
  // One pass of its example says too little of a flaky failure.
  const bool needs_replay = promoted == nullptr || (stored.is_flaky() && !promoted->fails());
  const StoredReplay replay = needs_replay
                                  ? replay_stored_input(session, stored.input, stored.tree, stored.is_flaky())
                                  : StoredReplay{*promoted->replay, {}};
  if (replay.verdict == Verdict::interrupted || replay.verdict == Verdict::skipped) return;
  const std::vector<ReplayOutcome> outcomes = outcomes_of(stored);
  const FailureHistory before = archive.history().judge(outcomes);
  const bool is_flaky_pass =
      stored.is_flaky() && replay.verdict == Verdict::passed && replay.divergences.empty();
  const Evidence evidence = is_flaky_pass ? Evidence() : record(stored, replay, replay.executions);
  if (evidence.outcome == Verdict::stale)
    return judge_stale(stored, replay, evidence.reason, is_open(archive.history(), outcomes));

  const std::string origin = evidence.outcome || is_flaky_pass ? stored.hash : "";
  if (promoted == nullptr) count(replay, origin);
  if (promoted != nullptr && !replay.failure) passing_.push_back({{}, origin, replay.events});
  if (is_flaky_pass) {
    flaky_passes_.emplace_back(stored, replay);
    wants_executions_ = wants_executions_ || awaits_fix(before);
  } else if (!replay.failure) {
    judge_pass(stored, evidence, before);
  } else if (promoted == nullptr || (needs_replay && !promoted->example.known)) {
    Failure failure = *replay.failure;
    failure.hash = stored.hash;
    if (!replay.renames.empty())
      archive.write(
          [&](Store& store) { failure.hash = store.failures().rename(stored, run.key(), replay.renames); });
    judge_failure(stored, std::move(failure), before);
  }
}

void ReplayPhase::judge_flaky_passes() {
  for (const auto& [stored, replay] : flaky_passes_) {
    const FailureHistory before = archive.history().judge(outcomes_of(stored));
    const std::uint64_t passes =
        run.search.executions - std::min(run.search.executions, run.search.discarded);
    // A known bug that the search has met may be this one.
    judge_pass(stored,
               run.search.known_hits > 0 &&
                       std::ranges::count(run.known_failures, stored.identity, &Failure::identity) > 0
                   ? Evidence{std::nullopt, "it is flaky, and the search met a known bug at the same place"}
                   : record(stored, replay, replay.executions + passes),
               before);
  }
}

// An example that was made from it, or that accepts its bug, has taken over its work.
void ReplayPhase::judge_stale(const Failure& stored, const StoredReplay& replay, const std::string& reason,
                              bool was_open) {
  const std::string id = short_id(stored.hash);
  run.stale.push_back(id);
  const ExampleOutcome* heir = example_where([&](const ExampleOutcome& example) {
    return example.path.find(id) != std::string::npos || example.accepts(stored) ||
           (example.is_accepted() && stored.kind == "check" &&
            example.replay->failure->headline() == stored.headline());
  });
  if (!replay.has_lost_meaning() || !was_open || heir != nullptr)
    return recorder.note(concat("Stored failure ", id, " is stale here, and is kept: ", printable(reason)));
  const std::vector<std::string> flags = archive.command_flags().value_or(std::vector<std::string>());
  recorder.error(printable(
      concat("stored failure ", id, " is open, and cannot run as it was saved: ", reason,
             "\n  If a key has a new name:   ",
             pasteable({"rename", concat(run.target, '/', run.property.name, "/PATH/TO/KEY"), "NEW"}, flags),
             "\n  To mend its value by hand: ", pasteable({"promote", id}, flags), ", and edit that file",
             "\n  If it no longer applies:   ", pasteable({"forget", id}, flags))));
}

void ReplayPhase::judge_pass(const Failure& stored, const Evidence& evidence, const FailureHistory& before) {
  if (!awaits_fix(before)) return;
  const std::string name = "Stored failure " + short_id(stored.hash);
  if (!evidence.outcome)
    return recorder.note(
        concat(name, " passes here, but its state stays as it was: ", printable(evidence.reason), '.'));
  const std::vector<ReplayOutcome> outcomes = outcomes_of(stored);
  if (archive.history().judge(outcomes).state != FailureState::fixed) {
    std::set<std::string> kinds;
    for (const ReplayOutcome& outcome : outcomes) {
      if (outcome.result == Verdict::failed) kinds.insert(outcome.build.kind);
    }
    return recorder.note(concat(name,
                                " passes here, but stays open until the build in which it failed passes it (",
                                printable(join({kinds.begin(), kinds.end()}, ", ")), ")."));
  }
  recorder.note(name + " passes now.");
  replay_unshrunk(stored, before);
}

// A fix may cure the simplest input and not the one that was found. That one is then a failure of its own.
// It is tried only with the fix, or a later bug that it met would be given this one's history.
void ReplayPhase::replay_unshrunk(const Failure& stored, const FailureHistory& before) {
  if (!stored.unshrunk || interrupted()) return;
  const Replay replay = replay_stored_input(session, *stored.unshrunk, {}, false);
  if (!replay.failure || session.ignores(*replay.failure)) return;
  Failure found;
  found.found_in = stored.found_in;
  archive.write([&](Store& store) { store.failures().save(*replay.failure, run.revision, archive.build()); });
  recorder.note(concat("The input that was shrunk to ", short_id(stored.hash), " still fails."));
  judge_failure(found, *replay.failure, before);
}

void ReplayPhase::judge_failure(const Failure& stored, Failure failure, const FailureHistory& before) {
  session.ignore(failure);
  // The example was edited, or a type gained a field, but both still load as one value.
  const auto same_value = [&](const ExampleOutcome& example) {
    return example.fails() && !failure.tree.empty() && example.replay->tree == failure.tree;
  };
  if (example_where(same_value) != nullptr) return;

  failure.source = Failure::Source::database;
  failure.origin = describe_origin(stored, before);
  failure.saved = true;
  const ExampleOutcome* accepting =
      example_where([&](const ExampleOutcome& example) { return example.accepts(failure); });
  if (accepting != nullptr) {
    failure.unlike_known = accepted_->passed_before(failure) ? passed_before_evidence
                           : before.failed_here              ? stored.unlike_known
                                                             : "";
    if (failure.unlike_known.empty()) failure.known = accepting->example.known;
  } else if (!stored.unshrunk) {
    shrink_stored(failure);
  } else {
    failure.explanation = session.explain(failure);
  }
  if (std::ranges::count(run.failures, failure.hash, &Failure::hash) == 0) report(std::move(failure));
}

// Its runner was killed, or told not to shrink. One that was minimal from the start takes few executions.
void ReplayPhase::shrink_stored(Failure& failure) {
  if (failure.tree.empty() || options.session.shrink_limit == Seconds::zero()) return;
  const Clock::time_point start = Clock::now();
  Failure shrunk = session.shrink(failure);
  run.replay_time -= Clock::now() - start;
  failure.explanation = shrunk.explanation;
  if (shrunk.input == failure.input) return;
  shrunk.saved = recorder.save_shrunk(failure.hash, shrunk);
  failure = std::move(shrunk);
}

// What the base has too is not this change's doing, and must not hide what is.
void ReplayPhase::report(Failure failure) {
  const auto is_it = [&](const Failure& stored) {
    return std::ranges::any_of(failure.hashes(),
                               [&](const std::string& hash) { return hash == stored.hash; });
  };
  const auto stored = std::ranges::find_if(stored_, is_it);
  const std::optional<BaseHistory> base = failure.known || stored == stored_.end()
                                              ? std::nullopt
                                              : BaseHistory::of(archive.repository(), archive.revision());
  if (!base || is_new(base->judge(outcomes_of(*stored)))) return recorder.report(std::move(failure));
  recorder.note(concat("Failure ", short_id(failure.hash), " fails on ", printable(base->branch()),
                       " too, so the search goes on past it."));
  recorder.defer(std::move(failure));
}

}  // namespace coppice::detail
