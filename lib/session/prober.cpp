#include "session/prober.hpp"

#include <algorithm>

#include "session/diagnosis.hpp"
#include "session/transcript.hpp"
#include "tree/encoding.hpp"
#include "tree/nodes.hpp"
#include "tree/shape_table.hpp"

namespace coppice::detail {
namespace {

constexpr Seconds describing_grace{0.5};  // How long an interrupt waits for an execution's draws.
constexpr std::size_t max_notes = 100'000;
constexpr int messages_between_looks = 1000;  // A hang may talk without end.

// Everything that the worker sent about one request.
struct Answer {
  Transcript transcript;
  std::optional<Json> input;
  std::string tree;
  std::vector<std::string> notices;
  std::string verdict;
  std::size_t notes = 0;
  bool loaded = false;

  void add(const Json& json) {
    const std::string& type = json.at("type").text();
    if (type == "done") {
      verdict = json.at("verdict").text();
    } else if (type == "input") {
      input = json.at("input");
    } else if (type == "loaded") {
      loaded = true;
    } else if (type == "tree") {
      tree = unpack(json.at("tree"));
    } else if (type == "notice") {
      if (notices.size() < 10) notices.push_back(json.at("text").text());
    } else if (type == "shape") {
      if (const std::uint64_t key = json.at("key").as_uint(); find_shape(key) == nullptr)
        remember_shape(key, ShapeGraph::from_json(json.at("graph")));
    } else if (type != "note" || ++notes <= max_notes) {
      transcript.add(json);
    }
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
  Node tree = answer.tree.empty() ? nothing : decode_tree(answer.tree, shape);
  for (std::size_t i = 0, source = 0; i < shape.parts.size(); ++i) {
    if (!is_source(*shape.parts[i])) continue;
    if (answer.input) answer.input->set(context.arguments[i], answer.transcript.draws_of(source++));
    if (answer.tree.empty() || i >= children(ran).size()) continue;
    tree = with_child(tree, i, conform(ran.items[i], *shape.parts[i]));
    answer.tree = encode_tree(tree, shape);
  }
}

// Until the worker gives its verdict or dies, or the user will wait no longer.
std::optional<Death> gather(WorkerProcess& worker, Answer& answer, Seconds timeout, bool is_patient) {
  std::optional<Death> death;
  int taken = 0;
  for (Clock::time_point undisturbed = Clock::now(); answer.verdict.empty() && !death;) {
    if (!interrupted()) undisturbed = Clock::now();
    if (interrupted() && (!is_patient || Clock::now() - undisturbed > describing_grace)) break;
    worker.wait(taken < messages_between_looks ? timeout : Seconds(0));
    death = worker.watch(timeout);
    for (taken = 0; death || taken < messages_between_looks; ++taken) {
      const std::optional<Json> told = worker.receive();
      if (!told) break;
      answer.add(*told);
    }
  }
  return death;
}

Replay interrupted_replay() { return {Replay::Verdict::discarded, "an interrupt", {}, {}, {}, {}}; }

}  // namespace

ProbeResult Prober::run_tree(const std::string& tree, Detail detail, Seconds timeout) {
  Json json = message("run", {{"tree", pack(tree)}});
  const bool describes = detail == Detail::everything || detail == Detail::input_only;
  if (detail == Detail::verdict_without_leaks) json.set("defer_leaks", true);
  if (describes) json.set("describe", true);
  if (detail == Detail::input_only) json.set("describe_only", true);
  ProbeResult result = request(json, timeout);
  if (!describes || result.input || !result.replay.failure) return result;
  return request(json.set("avoid_user_code", true), timeout);
}

ProbeResult Prober::run_value(const Json& input, Excluded excluded, const std::string& tree_hint) {
  ProbeResult result = request(message("run", {{"input", input},
                                               {"hint", pack(tree_hint)},
                                               {"skip_excluded", excluded == Excluded::skip},
                                               {"describe", true}}),
                               context_.options.input_timeout);
  if (!result.replay.failure || result.loaded) return result;
  // The hint's tree may upset a generator that has changed since, which is no fault of the value.
  if (!tree_hint.empty()) return run_value(input, excluded, {});
  result.replay.failure->notices.emplace_back(
      "It failed before the body ran, while a constructor or a generator's function was given the value.");
  return result;
}

ProbeResult Prober::sample(std::uint64_t seed) {
  return request(message("sample", {{"seed", seed}}), context_.options.input_timeout);
}

ProbeResult Prober::request(const Json& json, Seconds timeout) {
  if (worker_ == nullptr) worker_ = std::make_unique<WorkerProcess>(context_, WorkerProcess::Job::probing);
  std::unique_ptr<WorkerProcess> worker = std::move(worker_);
  // Without its value, a failure that has been found could not be saved.
  const bool is_patient = json.find("tree") != nullptr && json.find("describe") != nullptr;
  for (; !worker->ready(); worker->wait(timeout)) {
    if (interrupted() && !is_patient) return {interrupted_replay(), {}, {}};
  }
  worker->output().clear();
  worker->send(json);
  Answer answer;
  const std::optional<Death> death = gather(*worker, answer, timeout, is_patient);

  const ScratchScope scratch;
  if (answer.verdict.empty() && !death) {
    add_draws(context_, answer, nothing);
    return {interrupted_replay(), answer.input, {}};
  }
  const Incident& incident = worker->status().incident;
  if (answer.verdict.empty()) answer.verdict = worker->died_of_discard(*death) ? "discarded" : "failed";
  const bool failed = answer.verdict == "failed";
  const Node ran =
      failed || json.find("describe") != nullptr || answer.input ? worker->copy_input() : nothing;
  add_draws(context_, answer, ran);

  ProbeResult result{
      {Replay::Verdict::passed, {}, {}, answer.tree, answer.notices, answer.transcript.events()},
      answer.input,
      {},
      answer.loaded};
  Replay& replay = result.replay;
  if (failed) {
    replay.verdict = Replay::Verdict::failed;
    replay.failure = diagnose(context_, *worker, death, sought_);
    replay.failure->story = answer.transcript.story();
    replay.failure->events = first_occurrences(replay.events);
    result.built = Tree(conform(ran, *context_.shape));
  } else if (answer.verdict == "discarded") {
    replay.verdict = Replay::Verdict::discarded;
    replay.reason = describe_discard(incident);
  } else if (answer.verdict == "misfit") {
    replay.verdict = Replay::Verdict::misfit;
    replay.reason = incident.message.view();
  } else if (answer.verdict == "excluded") {
    replay.verdict = Replay::Verdict::excluded;
    replay.reason = "its generator cannot make this value";
  }
  // A leak or a peak of memory would be blamed on every later input.
  if (!death && !(failed && (replay.failure->kind == "leak" || replay.failure->kind == "memory")))
    worker_ = std::move(worker);
  return result;
}

}  // namespace coppice::detail
