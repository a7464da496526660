#include "worker/probe.hpp"

#include <cstdio>
#include <map>
#include <mutex>

#include "base/error.hpp"
#include "base/text.hpp"
#include "coverage/signals.hpp"
#include "tree/encoding.hpp"
#include "tree/shape_table.hpp"
#include "worker/incident.hpp"

namespace coppice::detail {
namespace {

// No trace is this long, so a key-frame that repeats more often in a row need not be told again.
constexpr unsigned max_keyframe_repeats = 64;
constexpr std::size_t max_told_keyframes = 100'000;

std::mutex telling;  // Key-frames come from any thread.

void tell(Channel& channel, const Json& json) {
  const std::lock_guard lock(telling);
  channel.send(json);
}

class KeyframeTeller {
 public:
  explicit KeyframeTeller(Channel& channel) : channel_(&channel) {}

  void operator()(std::string_view name) {
    repeats_ = name == last_ ? repeats_ + 1 : 0;
    last_ = name;
    const bool is_first = seen_.insert(last_).second;
    if (is_first || (repeats_ < max_keyframe_repeats && ++told_ < max_told_keyframes))
      tell(*channel_, message("keyframe", {{"name", name}}));
  }

 private:
  Channel* channel_;
  std::string last_;
  std::set<std::string> seen_;
  unsigned repeats_ = 0;
  std::size_t told_ = 0;
};

const char* verdict_name(Verdict verdict) {
  return verdict == Verdict::passed ? "passed" : verdict == Verdict::discarded ? "discarded" : "failed";
}

bool has_source(const Shape& arguments) {
  return std::ranges::any_of(arguments.parts, [](const Shape* part) { return is_source(*part); });
}

}  // namespace

void Probe::run(const Json& request) {
  const ScratchScope scratch;
  const Override<BuildWitness*> witness(building.witness, this);
  describes_ = request.find("describe") != nullptr;
  trace_throws(true);
  subject_.schedule_leak_checks(request.find("defer_leaks") != nullptr ? LeakChecks::deferred
                                                                       : LeakChecks::at_once);
  if (request.find("input") != nullptr) return finish(run_stored(request));
  building.start(Filling::simplest);
  const Node tree = thaw(decode_tree(unpack(request.at("tree")), subject_.shape()), subject_.shape());
  finish(run_tree(tree, request.find("avoid_user_code") != nullptr ? UserCode::avoid : UserCode::run,
                  request.find("describe_only") == nullptr));
}

void Probe::sample(const Json& request) {
  const ScratchScope scratch;
  const Override<BuildWitness*> witness(building.witness, this);
  describes_ = true;
  building.start(Filling::random);
  building.random = Random(request.at("seed").as_uint());
  building.size = static_cast<std::uint32_t>(4 + building.random.skewed(63));
  const Node tree = TreeMaker(building.random, building.habits).make(subject_.shape(), building.size);
  finish(run_tree(thaw(tree, subject_.shape()), UserCode::run, false));
}

const char* Probe::run_tree(const Node& tree, UserCode user_code, bool needs_body) {
  reset_streams();
  if (describes_) {
    const Verdict verdict = subject_.guard(tree, [&] {
      tell(channel_, message("input", {{"input", write_arguments(subject_.arguments(), tree, user_code)}}));
    });
    if (verdict != Verdict::passed || !(needs_body || has_source(subject_.shape())))
      return verdict_name(verdict);
  }
  return execute(tree);
}

const char* Probe::run_stored(const Json& request) {
  building.start(Filling::stored);
  StoredInput stored;
  const Verdict loaded = subject_.guard(nothing, [&] {
    stored = read_arguments(subject_.arguments(), request.at("input"), unpack(request.at("hint")));
  });
  if (loaded != Verdict::passed)
    return status->incident.kind == Incident::Kind::error ? "misfit" : verdict_name(loaded);
  tell(channel_, message("loaded"));
  if (stored.inversion.fit == Fit::excluded && request.at("skip_excluded").as_bool()) return "excluded";
  for (const std::string& text : stored.reading.notices) notice(text);
  if (stored.inversion.fit == Fit::exact) {
    tell(channel_, message("tree", {{"tree", pack(encode_tree(stored.inversion.tree, subject_.shape()))}}));
  }
  reset_streams(stored.sources);
  const char* verdict = execute(stored.tree);
  if (status->incident.kind == Incident::Kind::none) report_unused_draws();
  return verdict;
}

const char* Probe::execute(const Node& tree) {
  if (describes_) {
    signals().on_keyframe = KeyframeTeller(channel_);
    on_note = [&](std::string_view expression, std::string_view value) {
      tell(channel_, message("note", {{"expression", expression}, {"value", printable(value)}}));
    };
  }
  status->attention |= please_check_memory;
  const Verdict verdict = subject_.execute(tree);
  signals().on_keyframe = nullptr;
  on_note = nullptr;
  return verdict_name(verdict);
}

void Probe::finish(const char* verdict) {
  std::fflush(nullptr);
  tell(channel_, message("done", {{"verdict", verdict}}));
}

void Probe::notice(std::string_view text) { tell(channel_, message("notice", {{"text", text}})); }

void Probe::used_shape(std::uint64_t key) {
  if (sent_shapes_.insert(key).second)
    tell(channel_, message("shape", {{"key", key}, {"graph", find_graph(key)->to_json()}}));
}

void Probe::drew(std::size_t source, std::string_view label, Json value) {
  tell(channel_, message("draw", {{"source", source}, {"label", label}, {"value", std::move(value)}}));
}

void Probe::stepped(std::size_t source) {
  if (describes_) tell(channel_, message("step", {{"source", source}}));
}

void Probe::diverged(std::string_view why) { notice(concat("the replay diverged: ", why)); }
void Probe::lost_tree() { tell(channel_, message("tree", {{"tree", ""}})); }

}  // namespace coppice::detail
