#include "session/session.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "session/supervision.hpp"
#include "session/triage.hpp"
#include "tree/random.hpp"

namespace coppice::detail {

struct Session::State {
  SessionContext context;
  Prober prober{context};

  Replay run(const Json& input, Excluded excluded, const std::string& tree_hint) {
    Replay replay = prober.run_value(input, excluded, tree_hint).replay;
    if (!replay.failure) return replay;
    prober.retire();  // What a failure leaves behind must not touch the next input.
    replay.failure->tree = replay.tree;
    Triage(context).set_input(*replay.failure, input);
    return replay;
  }
};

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
  first.failure = Triage(state_->context).judge_by_reruns(std::move(*first.failure), 1);
  return first;
}

Replay Session::replay_known(const Json& input) {
  state_->prober.retire();
  return state_->run(input, Excluded::run, {});
}

Failure Session::shrink(Failure failure) { return Triage(state_->context).finish(std::move(failure)); }

void Session::ignore(const Failure& known) { state_->context.known.insert(known.identity); }

bool Session::ignores(const Failure& failure) const {
  return state_->context.known.contains(failure.identity);
}

SearchResult Session::search(const SearchPlan& plan) {
  state_->prober.retire();
  return supervise_search(state_->context, plan);
}

Json Session::input_of(const std::string& tree) {
  return state_->prober.run_tree(tree, Prober::Detail::input_only, state_->context.options.input_timeout)
      .input.value_or(Json());
}

std::vector<Json> Session::sample(std::size_t count, std::uint64_t seed) {
  std::vector<Json> inputs;
  for (std::size_t attempt = 0; inputs.size() < count && !interrupted(); ++attempt) {
    const ProbeResult result = state_->prober.sample(mix(seed, attempt));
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

std::size_t frames_reached(const Trace& trace, const std::vector<std::string>& events) {
  std::size_t reached = 0;
  for (const std::string& event : events)
    reached += reached < trace.size() && trace[reached] == event ? 1 : 0;
  return reached;
}

}  // namespace coppice::detail
