#include "session/earlier_cause.hpp"

#include <span>

#include "base/earlier_inputs.hpp"
#include "base/text.hpp"
#include "session/triage.hpp"
#include "shrink/shrinker.hpp"
#include "tree/encoding.hpp"

namespace coppice::detail {
namespace {

using Trees = std::vector<std::string>;

// A longer run is no longer something to read, and the failure stays flaky.
constexpr std::size_t most_inputs_in_a_run = 100;
constexpr int confirmations_of_a_run = 10;

Trees joined(std::span<const std::string> first, std::span<const std::string> then) {
  Trees all(first.begin(), first.end());
  all.insert(all.end(), then.begin(), then.end());
  return all;
}

class CauseFinder {
 public:
  CauseFinder(SessionContext& context, Prober& prober, const Failure& flaky)
      : context_(context), prober_(prober), flaky_(flaky), run_{flaky.tree} {}

  std::optional<Failure> find(const WorkersPast& past) {
    prober_.seek(flaky_.identity);
    const std::optional<Trees> history = history_that_fails(past);
    if (!history || !take_what_is_needed(*history)) return std::nullopt;
    drop_what_is_not();
    // The search's worker may not have told the shapes of its draws, which the shrinker needs.
    if (fails(run_)) run_.back() = encode_tree(*failing_input_, *context_.shape);
    for (std::size_t i = run_.size(); i-- > 0 && run_.size() > 1;) shrink_input(i);
    return run_.size() > 1 ? confirmed() : std::nullopt;
  }

 private:
  bool is_out_of_time() const {
    return Clock::now() - start_ > context_.options.shrink_limit || interrupted();
  }

  // In a fresh process.
  bool fails(Trees trees) {
    if (is_out_of_time()) return false;
    context_.observer.shrinking(++trials_, trees.size());
    prober_.retire();
    ProbeResult result = prober_.run_trees(std::move(trees));
    failing_input_ = std::move(result.built);
    return is_same_bug(result.replay.failure, flaky_);
  }

  std::optional<Trees> history_that_fails(const WorkersPast& past) {
    const std::span<const std::string> journal = past.journal;
    for (std::size_t recent = 1; recent < journal.size(); recent *= 16) {
      if (fails(joined(journal.last(recent), run_))) return joined(journal.last(recent), {});
    }
    const Trees all = joined(journal, past.corpus);
    if (fails(joined(all, run_))) return all;
    if (past.corpus.empty()) return std::nullopt;

    // The input just before it is unknown, so each of the others gets that place.
    Trees alternating;
    for (const std::string& tree : all) alternating.insert(alternating.end(), {flaky_.tree, tree});
    return fails(joined(alternating, run_)) ? std::optional(alternating) : std::nullopt;
  }

  // The shortest start of `history` that still makes the run fail ends in an input that is needed.
  bool take_what_is_needed(std::span<const std::string> history) {
    while (!history.empty() && !fails(run_)) {
      if (run_.size() == most_inputs_in_a_run || is_out_of_time()) return false;
      std::size_t too_short = 0;
      std::size_t enough = history.size();
      // A counter needs every input, which the first try shows.
      for (std::size_t size = enough - 1; size > too_short; size = (too_short + enough) / 2)
        (fails(joined(history.first(size), run_)) ? enough : too_short) = size;
      run_.insert(run_.begin(), history[enough - 1]);
      history = history.first(enough - 1);
    }
    return true;
  }

  void drop_what_is_not() {
    for (std::size_t i = run_.size(); i-- > 0 && run_.size() > 1;) {
      Trees shorter = run_;
      shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
      if (fails(shorter)) run_ = std::move(shorter);
    }
  }

  void shrink_input(std::size_t index) {
    const Shape& shape = *context_.shape;
    const ScratchScope scratch;
    const Oracle oracle = [&](const Node& candidate) -> Attempt {
      Trees trees = run_;
      trees[index] = encode_tree(candidate, shape);
      if (fails(std::move(trees))) return {Verdict::failed, Tree(candidate)};
      return {is_out_of_time() ? Verdict::interrupted : Verdict::passed, {}};
    };
    run_[index] = encode_tree(*shrink(Tree(decode_tree(run_[index], shape)), shape, oracle).tree, shape);
  }

  // Draws may depend on the state too, so the inputs are described as they run in turn.
  std::optional<Json> value_of_run() {
    prober_.retire();
    std::vector<Json> inputs;
    for (const std::string& tree : run_) {
      ProbeResult result = prober_.run_tree(tree, Detail::everything, context_.options.input_timeout);
      if (!result.input) return std::nullopt;
      inputs.push_back(std::move(*result.input));
    }
    return as_one_input(std::move(inputs));
  }

  // Chance must not pass for a cause: the run always fails, and its last input never does.
  std::optional<Failure> confirmed() {
    const std::optional<Json> value = value_of_run();
    if (!value) return std::nullopt;
    const auto outcome_of = [&](const Json& input) {
      prober_.retire();
      return prober_.run_value(input, Excluded::run, {}).replay.failure;
    };
    Failure failure = flaky_;
    for (int made = 0; made < confirmations_of_a_run; ++made) {
      const std::optional<Failure> again = outcome_of(*value);
      if (!is_same_bug(again, flaky_)) return std::nullopt;
      static_cast<Symptoms&>(failure) = *again;
    }
    for (int made = 0; made < confirmations_of_a_run; ++made) {
      if (outcome_of(inputs_in_order(*value).back())) return std::nullopt;
    }
    Triage(context_, prober_).set_input(failure, *value);
    failure.tree.clear();
    failure.executions_to_appear = 0;
    failure.shrink_executions = trials_;
    failure.notices = {concat("This input passes alone. It fails after the ",
                              run_.size() == 2 ? "one" : plural(run_.size() - 1, "input"), " under \"",
                              earlier_key, "\", so look for state that is kept between executions.")};
    return failure;
  }

  SessionContext& context_;
  Prober& prober_;
  const Failure& flaky_;
  Trees run_;           // The inputs that are known to be needed, in order.
  Tree failing_input_;  // Of the latest trial, as it was built.
  std::uint64_t trials_ = 0;
  Clock::time_point start_ = Clock::now();
};

}  // namespace

std::optional<Failure> with_earlier_cause(SessionContext& context, Prober& prober, const Failure& flaky,
                                          const WorkersPast& past) {
  // Each try of a hang would wait out the timeout.
  if (flaky.tree.empty() || flaky.identity == "timeout") return std::nullopt;
  std::optional<Failure> explained = CauseFinder(context, prober, flaky).find(past);
  prober.retire();
  return explained;
}

}  // namespace coppice::detail
