#include "session/session.hpp"

#include <algorithm>
#include "base/earlier_inputs.hpp"
#include "base/error.hpp"
#include "base/text.hpp"
#include "session/diagnosis.hpp"
#include "session/explanation.hpp"
#include "session/supervision.hpp"
#include "session/triage.hpp"
#include "tree/random.hpp"

namespace coppice::detail {

namespace {

// A failure that strikes one time in twenty gets through these fewer than one time in a hundred.
constexpr std::uint64_t flaky_replays = 100;
constexpr std::uint64_t replays_in_a_process =
    10;  // Some need earlier executions, and some another memory layout.
constexpr std::uint64_t least_flaky_replays = 10;
constexpr Seconds flaky_replay_time{1};

// A label that is still written in the test was not renamed. The body only took another way.
void keep_labels_still_written(Replay& replay, const PropertyInfo& property) {
  for (Divergence& divergence : replay.divergences) {
    if (divergence.rename && property.is_written_beside(concat('"', divergence.rename->path.back(), '"')))
      divergence = {divergence.why};
  }
}

}  // namespace

struct Session::State {
  SessionContext context;
  Prober prober{context};
  Supervision supervision{context, prober};

  // One set-up at a time may hold a port or a lock.
  Prober& only_prober() {
    supervision.end_workers();
    return prober;
  }

  Replay run(const Json& input, Excluded excluded, const std::string& tree_hint) {
    only_prober().seek({});
    const bool needs_own_process = has_earlier_inputs(input);
    if (needs_own_process) prober.retire();
    Replay replay = prober.run_value(input, excluded, tree_hint).replay;
    if (replay.verdict == Verdict::skipped && !context.skip_reason) context.skip_reason = replay.reason;
    keep_labels_still_written(replay, context.property);
    // What a failure leaves behind must not touch the next input.
    if (replay.failure || needs_own_process) prober.retire();
    if (!replay.failure) return replay;
    replay.failure->tree = replay.tree;
    Triage(context, prober).set_input(*replay.failure, input);
    return replay;
  }
};

const Divergence* Replay::changed_meaning() const {
  const auto found = std::ranges::find_if(divergences, &Divergence::changes_meaning);
  return found != divergences.end() ? &*found : nullptr;
}

std::vector<std::string> Replay::remarks() const {
  std::vector<std::string> all = notices;
  for (const Divergence& divergence : divergences) all.push_back("the replay diverged: " + divergence.why);
  return all;
}

Session::Session(const TestBinary& binary, const PropertyInfo& property, SessionOptions options,
                 Observer& observer, Symbols& symbols)
    : state_(new State{{binary, property, std::move(options), observer, symbols}}) {}

Session::~Session() = default;

Replay Session::replay(const Json& input, Excluded excluded, const std::string& tree_hint) {
  const bool was_fresh = state_->prober.is_fresh();
  Replay first = state_->run(input, excluded, tree_hint);
  if (!first.failure || (was_fresh && first.failure->kind != "timeout")) return first;
  Replay again = state_->run(input, excluded, tree_hint);
  if (again.failure || can_build_up(*first.failure)) return again;
  first.failure =
      Triage(state_->context, state_->only_prober()).judge_by_reruns(std::move(*first.failure), 1);
  return first;
}

Replay Session::replay_known(const Json& input) {
  state_->prober.retire();
  return state_->run(input, Excluded::run, {});
}

Replay Session::replay_flaky(const Json& input, Excluded excluded, const std::string& tree_hint) {
  const Clock::time_point start = Clock::now();
  for (std::uint64_t made = 1;; ++made) {
    if (made % replays_in_a_process == 0) state_->prober.retire();
    Replay result = replay(input, excluded, tree_hint);
    result.executions = made;
    const bool is_enough =
        made == flaky_replays || (made >= least_flaky_replays && Clock::now() - start > flaky_replay_time);
    if (result.verdict != Verdict::passed || is_enough) return result;
  }
}

std::vector<Rename> Session::renames_for(const Json& input, const Replay& replay) {
  if (replay.verdict == Verdict::misfit) return state_->only_prober().renames_that_fit(input);
  std::vector<Rename> renames;
  for (const Divergence& divergence : replay.divergences) {
    if (divergence.rename) renames.push_back(*divergence.rename);
  }
  return renames;
}

Failure Session::shrink(Failure failure) {
  Failure shrunk = Triage(state_->context, state_->only_prober()).finish(std::move(failure));
  shrunk.explanation = explain(shrunk);
  return shrunk;
}

Explanation Session::explain(const Failure& failure) {
  Explanation explanation = detail::explain(state_->context, state_->only_prober(), failure);
  state_->prober.retire();  // What the failures left behind must not touch the next input.
  return explanation;
}

void Session::ignore(const Failure& known) { state_->context.known.insert(known.identity); }

void Session::ignore_check(const std::string& headline) { state_->context.known_checks.insert(headline); }

bool Session::ignores(const Failure& failure) const {
  return state_->context.known.contains(failure.identity);
}

SearchResult Session::search(const SearchPlan& plan) { return state_->supervision.run(plan); }
const FirstHitsBySlot& Session::first_hits() const { return state_->supervision.first_hits(); }

std::optional<Failure> Session::challenge(AcceptedBug& accepted, const SearchResult& search,
                                          bool runs_changed_code) {
  return find_hidden_bug(state_->context, state_->only_prober(), accepted, search, runs_changed_code);
}

std::uint64_t Session::shape_key() const { return state_->context.shape_key; }

const std::optional<std::string>& Session::skip_reason() const { return state_->context.skip_reason; }

std::optional<std::string> Session::end() {
  state_->only_prober().retire();
  return state_->context.teardown_problem;
}

const Shape* Session::shape() {
  if (state_->context.shape == nullptr) state_->only_prober().await_worker();
  return state_->context.shape;
}

Json Session::input_of(const std::string& tree) {
  return state_->only_prober()
      .run_tree(tree, Detail::input_only, state_->context.options.input_timeout)
      .input.value_or(Json());
}

std::vector<Json> Session::sample(std::size_t count, std::uint64_t seed) {
  std::vector<Json> inputs;
  for (std::size_t attempt = 0; inputs.size() < count && !interrupted(); ++attempt) {
    const ProbeResult result = state_->only_prober().sample(mix(seed, attempt));
    if (result.input) {
      inputs.push_back(*result.input);
    } else if (result.replay.failure) {
      throw Error(concat("a generator fails: ", describe_cause(*result.replay.failure)));
    } else if (attempt > 20 * count) {
      throw Error(
          concat(result.replay.reason, " rejects nearly every value; generate what it wants instead"));
    }
  }
  return inputs;
}

void Session::run_tree(const std::string& tree) {
  state_->only_prober().run_tree(tree, Detail::verdict_without_leaks, state_->context.options.input_timeout);
}

SharedReach& Session::reach() { return state_->context.reach; }

std::size_t frames_reached(const Trace& trace, const std::vector<std::string>& events) {
  std::size_t reached = 0;
  for (const std::string& event : events)
    reached += reached < trace.size() && trace[reached] == event ? 1 : 0;
  return reached;
}

}  // namespace coppice::detail
