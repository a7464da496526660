#include "session/triage.hpp"

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "session/diagnosis.hpp"
#include "shrink/shrinker.hpp"
#include "tree/encoding.hpp"
#include "tree/shape_table.hpp"

namespace coppice::detail {
namespace {

using namespace std::chrono_literals;

constexpr int reruns_of_a_doubt = 10;

// A slow failure is confirmed fewer times than a quick one.
constexpr int least_confirmations = 3;
constexpr Seconds confirming_time = 100ms;

// An input that is minimal already takes far less.
constexpr std::uint64_t brief_try_executions = 2000;
constexpr Seconds brief_try_time = 2s;

bool is_hang(const Failure& failure) { return failure.kind == "timeout"; }

Failure refreshed(Failure failure, Symptoms fresh) {
  static_cast<Symptoms&>(failure) = std::move(fresh);
  return failure;
}

Failure with_notice(Failure failure, std::string notice) {
  failure.notices.push_back(std::move(notice));
  return failure;
}

}  // namespace

bool is_same_bug(const std::optional<Failure>& other, const Failure& failure) {
  if (!other) return false;
  // Only a search that goes on past failures traces its throws, so a rerun may know the place too.
  return other->identity == failure.identity ||
         (failure.kind == "exception" && other->identity.starts_with(failure.identity + " at "));
}

void Triage::set_input(Failure& failure, Json input) const {
  const Failure before = failure;
  failure.key = {context_.binary.target(), context_.property.name};
  failure.set_input(std::move(input));
  if (before.hash.empty() || before.hash == failure.hash) return;
  failure.unshrunk = before.input;
  failure.aliases = {before.hash};
}

// A hang is shrunk against a short timeout, and the result is confirmed against the real one.
Seconds Triage::trial_timeout(const Failure& failure) const {
  const Seconds timeout = context_.options.input_timeout;
  return std::min(timeout, is_hang(failure) ? std::max<Seconds>(timeout / 100, 50ms)
                                            : std::max<Seconds>(timeout / 4, 1s));
}

bool Triage::leak_together(std::span<const std::string> trees, const Failure& leak) {
  prober_.retire();
  const Seconds timeout = context_.options.input_timeout;
  for (const std::string& tree : trees.first(trees.size() - 1))
    prober_.run_tree(tree, Detail::verdict_without_leaks, timeout);
  return is_same_bug(prober_.run_tree(trees.back(), Detail::verdict, timeout).replay.failure, leak);
}

std::optional<Failure> Triage::describe(Failure seen, std::span<const std::string> suspects) {
  prober_.seek(seen.identity);
  while (suspects.size() > 1 && !interrupted()) {
    const std::size_t half = suspects.size() / 2;
    suspects = leak_together(suspects.first(half), seen) ? suspects.first(half) : suspects.subspan(half);
  }
  if (suspects.empty()) return std::nullopt;
  seen.tree = suspects[0];

  prober_.retire();
  sweep_shapes();
  const Seconds timeout = is_hang(seen) ? trial_timeout(seen) : context_.options.input_timeout;
  ProbeResult again = prober_.run_tree(seen.tree, Detail::everything, timeout);
  prober_.retire();
  std::optional<Failure>& fresh = again.replay.failure;
  if (!fresh && seen.kind == "memory") return std::nullopt;
  if (!again.input) {
    throw Error(concat("a generator fails, so its input cannot be shown: ", describe_cause(seen),
                       describe_evidence(seen)));
  }
  set_input(seen, *again.input);
  if (!fresh && seen.kind == "leak") {
    seen.executions_to_appear = std::max<std::uint64_t>(seen.found_after_executions, 1);
    seen.notices = {concat("It leaked over ", plural(seen.executions_to_appear, "execution"),
                           ", and this input, one of those that were under suspicion, does not leak alone. "
                           "Look for state that is kept between executions.")};
  }
  if (!fresh) return seen;
  // What the input does alone is the bug. The search's worker saw it through the state of earlier executions.
  seen.notices.clear();
  if (is_same_bug(fresh, seen)) {
    fresh->message = seen.message;
  } else {
    seen.notices.push_back(concat("During the search it failed in another way: ", describe_cause(seen)));
  }
  return refreshed(seen, std::move(*fresh));
}

Failure Triage::finish(Failure failure) {
  if (context_.options.shrink_limit == 0s || failure.tree.empty() || failure.is_flaky()) return failure;
  prober_.seek(failure.identity);
  Trials trials{trial_timeout(failure), false};
  for (const bool is_second_try : {false, true}) {
    std::optional<Failure> smaller = shrunk(failure, trials);
    if (interrupted())
      return smaller ? *smaller : with_notice(failure, "It is not shrunk, because of the interrupt.");
    if (!smaller) return judge_by_reruns(failure, 1);
    const Clock::time_point start = Clock::now();
    if (std::optional<Failure> result = confirmed(*smaller)) return *result;
    const Seconds confirming = Clock::now() - start;
    if (!rerun(*smaller) && tree_fails_alone(*smaller)) return stored_as_generated(failure, *smaller);
    if (!is_second_try) failure = judge_by_reruns(failure);
    if (failure.kind == "flaky") return failure;
    // The shrinker was misled, by state that its candidates left behind or by one that was merely slow.
    trials = {std::min(std::max(trials.timeout, 4 * confirming), context_.options.input_timeout), true};
  }
  return with_notice(failure, "It is not shrunk: the smaller input did not fail again in a fresh process.");
}

// The value's members do not say all about it, as when two of its pointers are one.
Failure Triage::stored_as_generated(const Failure& found, const Failure& smaller) {
  const std::string lack =
      "The generated input fails every time, but its value alone does not fail in that way, so that lacks "
      "something. ";
  const std::string advice = "Check that each COPPICE_DERIVE names every member of its type.";
  Failure generated = refreshed(found, smaller);
  generated.tree = smaller.tree;
  generated.shrink_executions = smaller.shrink_executions;
  set_input(generated, prober_.input_as_generated(smaller.tree).value_or(smaller.input));
  const std::optional<Failure> result = confirmed(generated);
  if (!result) return with_notice(smaller, lack + advice);
  return with_notice(*result, concat(lack, "It is stored as what its generator was given. ", advice));
}

std::optional<Failure> Triage::try_shrinking(const Failure& failure, Filter allows) {
  prober_.seek(failure.identity);
  return shrunk(failure, {trial_timeout(failure), false, std::move(allows)});
}

std::optional<Failure> Triage::shrunk(const Failure& failure, Trials trials) {
  prober_.retire();
  const Seconds first_timeout = is_hang(failure) ? trials.timeout : context_.options.input_timeout;
  const auto run_original = [&] { return prober_.run_tree(failure.tree, Detail::verdict, first_timeout); };
  const ProbeResult first = run_original();
  if (!is_same_bug(first.replay.failure, failure)) return std::nullopt;
  Failure smaller = refreshed(failure, *first.replay.failure);
  // Some bugs strike only once in a process.
  if (!prober_.is_fresh() && !is_same_bug(run_original().replay.failure, smaller)) trials.isolated = true;

  const Shape& shape = *context_.shape;
  const Clock::time_point start = Clock::now();
  Clock::time_point last_told = start;
  std::uint64_t executions = 0;
  std::uint64_t nodes = first.built->weight;
  const Oracle oracle = [&](const Node& candidate) -> Attempt {
    const Clock::time_point now = Clock::now();
    if (now - start > context_.options.shrink_limit || interrupted()) return {Verdict::interrupted, {}};
    if (trials.allows && (executions >= brief_try_executions || now - start > brief_try_time))
      return {Verdict::interrupted, {}};
    if (now - last_told > 200ms && !trials.allows) {
      last_told = now;
      context_.observer.shrinking(executions, nodes);
    }
    ++executions;
    if (trials.isolated) prober_.retire();
    ProbeResult result = prober_.run_tree(encode_tree(candidate, shape),
                                          trials.allows ? Detail::coverage : Detail::verdict, trials.timeout);
    if ((!trials.allows || trials.allows(result)) && is_same_bug(result.replay.failure, smaller)) {
      smaller = refreshed(smaller, std::move(*result.replay.failure));
      return {Verdict::failed, std::move(result.built)};
    }
    return {result.replay.verdict == Verdict::discarded ? Verdict::discarded : Verdict::passed, {}};
  };
  const Shrunk best = shrink(first.built, shape, oracle, [&](const Node& tree) { nodes = tree.weight; });

  smaller.tree = encode_tree(*best.tree, shape);
  smaller.shrink_executions = best.executions;
  if (best.cut_short || interrupted()) {
    smaller.notices.push_back(concat("Shrinking was cut short after ", format_duration(Clock::now() - start),
                                     ", so a smaller input may fail too."));
  }
  if (trials.isolated) prober_.retire();
  const ProbeResult described = prober_.run_tree(smaller.tree, Detail::input_only, trials.timeout);
  if (!described.input) return std::nullopt;
  set_input(smaller, *described.input);
  return smaller;
}

std::optional<Failure> Triage::confirmed(const Failure& failure) {
  std::optional<Failure> latest = failure;
  const Clock::time_point start = Clock::now();
  for (int made = 0; made < (is_hang(failure) ? 1 : reruns_of_a_doubt); ++made) {
    if (made >= least_confirmations && Clock::now() - start > confirming_time) break;
    std::optional<Failure> again = rerun(failure);
    if (interrupted()) break;
    if (!again) return std::nullopt;
    latest = std::move(again);
  }
  return latest;
}

// It runs the stored value, not the tree, since the value is what must fail from now on.
std::optional<Failure> Triage::rerun(const Failure& failure) {
  prober_.retire();
  const ProbeResult result = prober_.run_value(failure.input, Excluded::run, failure.tree);
  if (!is_same_bug(result.replay.failure, failure)) return std::nullopt;
  return refreshed(failure, *result.replay.failure);
}

bool Triage::tree_fails_alone(const Failure& failure) {
  for (int made = 0; made < (is_hang(failure) ? 1 : 2 * reruns_of_a_doubt); ++made) {
    prober_.retire();
    const ProbeResult result =
        prober_.run_tree(failure.tree, Detail::verdict, context_.options.input_timeout);
    if (!is_same_bug(result.replay.failure, failure)) return false;
  }
  return true;
}

Failure Triage::judge_by_reruns(Failure failure, int passed) {
  prober_.seek(failure.identity);
  int failed = 0;
  while (failed + passed < reruns_of_a_doubt && !(is_hang(failure) && failed > 0)) {
    const bool repeats = rerun(failure).has_value();
    if (interrupted()) break;
    ++(repeats ? failed : passed);
  }
  if (passed == 0) return failure;
  failure.notices.push_back(concat(
      "It is flaky: first seen as ", failure.kind, ", it then failed in ", failed, " of ",
      plural(static_cast<unsigned>(failed + passed), "rerun"),
      " in fresh processes. Look for threads, clocks, or state kept between executions",
      failure.kind == "crash" ? "; SANITIZERS address finds an earlier input that damages the heap." : "."));
  failure.kind = "flaky";
  failure.executions_to_appear =
      std::max<std::uint64_t>(failure.found_after_executions, reruns_of_a_doubt / std::max(failed, 1));
  return failure;
}

}  // namespace coppice::detail
