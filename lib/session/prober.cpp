#include "session/prober.hpp"

#include <algorithm>

#include "protocol/shapes.hpp"
#include "session/diagnosis.hpp"
#include "session/transcript.hpp"
#include "tree/encoding.hpp"
#include "tree/nodes.hpp"

namespace coppice::detail {
namespace {

constexpr Seconds describing_grace{0.5};  // How long an interrupt waits for an execution's draws.
constexpr std::size_t max_divergences = 10;
constexpr int messages_between_looks = 1000;  // A hang may talk without end.

// Everything that the worker sent about one request.
struct Answer {
  ProbeResult result;
  Transcript transcript;
  std::optional<message::Done> done;

  void add(message::Done& said) { done = std::move(said); }
  void add(message::Described& said) { result.input = std::move(said.input); }
  void add(message::Rebuilt& said) { result.replay.tree = std::move(said.tree); }
  void add(message::UsedShape& said) { learn_shape(said); }

  void add(message::Loaded& said) {
    result.loaded = true;
    result.replay.notices = std::move(said.notices);
    result.renames = std::move(said.renames);
  }

  void add(message::Diverged& said) {
    const auto changes_meaning = &Divergence::changes_meaning;
    if (result.replay.divergences.size() < max_divergences ||
        (said.divergence.changes_meaning && std::ranges::none_of(result.replay.divergences, changes_meaning)))
      result.replay.divergences.push_back(std::move(said.divergence));
  }

  template <class Message>
  void add(Message& said) {
    if constexpr (requires { transcript.add(said); }) transcript.add(said);
  }
};

std::vector<std::string> first_occurrences(const std::vector<std::string>& events) {
  std::vector<std::string> firsts;
  for (const std::string& event : events) {
    if (std::ranges::find(firsts, event) == firsts.end()) firsts.push_back(event);
  }
  return firsts;
}

// The sources' draws are known only once the body has run.
void add_draws(const SessionContext& context, Answer& answer, const Node& ran) {
  const Shape& shape = *context.shape;
  Node tree = answer.result.replay.tree.empty() ? nothing : decode_tree(answer.result.replay.tree, shape);
  for (std::size_t i = 0, source = 0; i < shape.parts.size(); ++i) {
    if (!is_source(*shape.parts[i])) continue;
    for (Divergence& divergence : answer.result.replay.divergences) {
      if (divergence.rename && divergence.source == source)
        divergence.rename->path.insert(divergence.rename->path.begin(), context.arguments[i]);
    }
    const Json draws = answer.transcript.draws_of(source++);
    if (answer.result.input) answer.result.input->set(context.arguments[i], draws);
    if (answer.result.replay.tree.empty() || i >= children(ran).size()) continue;
    tree = with_child(tree, i, conform(ran.items[i], *shape.parts[i]));
    answer.result.replay.tree = encode_tree(tree, shape);
  }
}

// Until the worker gives its verdict or dies, or the user will wait no longer.
std::optional<Death> gather(WorkerProcess& worker, Answer& answer, Seconds timeout, bool is_patient) {
  std::optional<Death> death;
  int taken = 0;
  for (Clock::time_point undisturbed = Clock::now(); !answer.done && !death;) {
    if (!interrupted()) undisturbed = Clock::now();
    if (interrupted() && (!is_patient || Clock::now() - undisturbed > describing_grace)) break;
    worker.wait(taken < messages_between_looks ? timeout : Seconds(0));
    death = worker.watch(timeout);
    for (taken = 0; death || taken < messages_between_looks; ++taken) {
      std::optional<Reply> told = worker.receive();
      if (!told) break;
      std::visit([&](auto& said) { answer.add(said); }, *told);
    }
  }
  return death;
}

std::string reason_for(Verdict verdict, const Incident& incident) {
  switch (verdict) {
    case Verdict::discarded: return describe_discard(incident);
    case Verdict::skipped: return describe_skip(incident);
    case Verdict::misfit: return std::string(incident.message.view());
    case Verdict::stale: return "its generator cannot make this value";
    default: return {};
  }
}

}  // namespace

ProbeResult Prober::run_tree(const std::string& tree, Detail detail, Seconds timeout) {
  ProbeResult result = ask(message::RunTree{tree, detail, false}, detail, timeout);
  if (detail < Detail::everything || result.input || !result.replay.failure) return result;
  return ask(message::RunTree{tree, detail, true}, detail, timeout);
}

std::optional<Json> Prober::input_as_generated(const std::string& tree) {
  return ask(message::RunTree{tree, Detail::input_only, true}, Detail::input_only,
             context_.options.input_timeout)
      .input;
}

ProbeResult Prober::run_trees(std::vector<std::string> trees) {
  std::string last = std::move(trees.back());
  trees.pop_back();
  return ask(message::RunTree{std::move(last), Detail::verdict, false, std::move(trees)}, Detail::verdict,
             context_.options.input_timeout);
}

ProbeResult Prober::run_value(const Json& input, Excluded excluded, const std::string& tree_hint) {
  ProbeResult result =
      ask(message::RunValue{input, tree_hint, excluded}, Detail::everything, context_.options.input_timeout);
  if (!result.replay.failure || result.loaded) return result;
  // The hint's tree may upset a generator that has changed since, which is no fault of the value.
  if (!tree_hint.empty()) return run_value(input, excluded, {});
  result.replay.failure->notices.emplace_back(
      "It failed before the body ran, while a constructor or a generator's function was given the value.");
  return result;
}

ProbeResult Prober::sample(std::uint64_t seed) {
  return ask(message::Sample{seed}, Detail::input_only, context_.options.input_timeout);
}

std::vector<Rename> Prober::renames_that_fit(const Json& input) {
  return ask(message::RunValue{input, {}, Excluded::run, true}, Detail::verdict,
             context_.options.input_timeout)
      .renames;
}

std::unique_ptr<WorkerProcess> Prober::hand_over() {
  if (worker_ != nullptr && (worker_->has_failed() || !context_.options.binary_coverage.kind.empty()))
    retire();
  return std::move(worker_);
}

void Prober::await_worker() {
  if (worker_ == nullptr) worker_ = std::make_unique<WorkerProcess>(context_, WorkerProcess::Job::probing);
  while (!worker_->ready() && !interrupted()) worker_->wait(context_.options.input_timeout);
}

ProbeResult Prober::ask(const Request& request, Detail detail, Seconds timeout) {
  const bool was_fresh = is_fresh();
  if (was_fresh) worker_ = std::make_unique<WorkerProcess>(context_, WorkerProcess::Job::probing);
  std::unique_ptr<WorkerProcess> worker = std::move(worker_);
  const bool describes = detail >= Detail::everything;
  // Without its value, a failure that has been found could not be saved.
  const bool is_patient = describes && std::holds_alternative<message::RunTree>(request);
  for (; !worker->ready(); worker->wait(timeout)) {
    if (interrupted() && !is_patient) return {};
  }
  worker->output().clear();
  worker->send(request);
  Answer answer;
  const std::optional<Death> death = gather(*worker, answer, timeout, is_patient);

  const ScratchScope scratch;
  if (!answer.done && !death) {
    worker->kill();
    add_draws(context_, answer, nothing);
    return std::move(answer.result);
  }
  const Incident& incident = worker->status().incident;
  Replay& replay = answer.result.replay;
  replay.verdict = answer.done ? answer.done->verdict : worker->verdict_of(*death);
  replay.reason = reason_for(replay.verdict, incident);
  if (answer.done) answer.result.ran = std::move(answer.done->ran);
  replay.events = answer.transcript.events();
  const bool failed = replay.verdict == Verdict::failed;
  const bool is_worn_out =
      incident.kind == Incident::Kind::worn_out && !was_fresh && worker->status().runs > 2;
  if (failed && (is_worn_out || incident.kind == Incident::Kind::outgrown)) {
    worker.reset();
    return ask(request, detail, timeout);
  }
  const Node ran = failed || describes ? worker->copy_input() : nothing;
  add_draws(context_, answer, ran);
  if (failed) {
    replay.failure = diagnose(context_, *worker, death, sought_);
    replay.failure->story = answer.transcript.story();
    replay.failure->events = first_occurrences(replay.events);
    answer.result.built = Tree(conform(ran, *context_.shape));
  }
  if (!death && !(failed && can_build_up(*replay.failure))) worker_ = std::move(worker);
  return std::move(answer.result);
}

}  // namespace coppice::detail
