#include "worker/probe.hpp"

#include <cstdio>
#include <mutex>

#include "base/earlier_inputs.hpp"
#include "base/text.hpp"
#include "coverage/point_table.hpp"
#include "coverage/signals.hpp"
#include "protocol/shapes.hpp"
#include "tree/encoding.hpp"
#include "value/held.hpp"
#include "worker/incident.hpp"
#include "worker/serving.hpp"

namespace coppice::detail {
namespace {

// No trace is this long, so a key-frame that repeats more often in a row need not be told again.
constexpr unsigned max_keyframe_repeats = 64;
constexpr std::size_t max_told_keyframes = 100'000;

std::mutex telling;  // Key-frames come from any thread.

void tell(ToSupervisor& channel, const Reply& reply) {
  const std::lock_guard lock(telling);
  channel.send(reply);
}

class KeyframeTeller {
 public:
  explicit KeyframeTeller(ToSupervisor& channel) : channel_(&channel) {}

  void operator()(std::string_view name) {
    repeats_ = name == last_ ? repeats_ + 1 : 0;
    last_ = name;
    const bool is_first = seen_.insert(last_).second;
    if (is_first || (repeats_ < max_keyframe_repeats && ++told_ < max_told_keyframes))
      tell(*channel_, message::ReachedKeyframe{last_});
  }

 private:
  ToSupervisor* channel_;
  std::string last_;
  std::set<std::string> seen_;
  unsigned repeats_ = 0;
  std::size_t told_ = 0;
};

std::vector<Hit> hits_in_code() {
  const std::span<const std::uint32_t> touched = hits.touched();
  std::vector<Hit> found;
  for (const std::uint32_t slot : touched) {
    const std::optional<PointPlace> place = place_of_slot(slot);
    if (!place) continue;
    const auto is_same = [&](std::uint32_t other) {
      const std::optional<PointPlace> there = place_of_slot(other);
      return there && there->module == place->module && there->addresses.begin == place->addresses.begin;
    };
    Hit& hit =
        found.emplace_back(Hit{{std::string(place->module), place->addresses.begin - 1}, slot, slot + 1});
    while (is_same(hit.first_slot - 1)) --hit.first_slot;
    while (is_same(hit.end_slot)) ++hit.end_slot;
  }
  return found;
}

bool lets_run_go_on(Verdict verdict) { return verdict == Verdict::passed || verdict == Verdict::discarded; }

bool has_source(const Shape& arguments) {
  return std::ranges::any_of(arguments.parts, [](const Shape* part) { return is_source(*part); });
}

}  // namespace

void message::RunTree::serve(Worker& worker) const { worker.probe.serve(*this); }
void message::RunValue::serve(Worker& worker) const { worker.probe.serve(*this); }
void message::Sample::serve(Worker& worker) const { worker.probe.serve(*this); }

void Probe::serve(const message::RunTree& request) {
  const auto thawed = [&](const std::string& tree) {
    return thaw(with_fitting_held(decode_tree(tree, subject_.shape()), subject_.arguments()),
                subject_.shape());
  };
  answer(request.detail, Filling::simplest, [&] {
    for (const std::string& tree : request.earlier) {
      const ScratchScope scratch;
      const Verdict verdict = run_tree(thawed(tree), UserCode::run, true);
      if (!lets_run_go_on(verdict)) return verdict;
      building.start(Filling::simplest);
    }
    return run_tree(thawed(request.tree), request.avoids_user_code ? UserCode::avoid : UserCode::run,
                    request.detail != Detail::input_only);
  });
}

void Probe::serve(const message::RunValue& request) {
  answer(Detail::everything, Filling::stored, [&] {
    if (!has_earlier_inputs(request.input)) return run_stored(request.input, request);
    std::vector<Json> inputs;
    if (subject_.guard(nothing, [&] { inputs = inputs_in_order(request.input); }) != Verdict::passed)
      return Verdict::misfit;
    for (std::size_t i = 0; i + 1 < inputs.size() && !request.seeks_renames; ++i) {
      const Override<bool> untold(describes_, false);
      const Verdict verdict = run_stored(inputs[i], request);
      if (!lets_run_go_on(verdict)) return verdict;
      building.start(Filling::stored);
    }
    return run_stored(inputs.back(), request);
  });
}

void Probe::serve(const message::Sample& request) {
  answer(Detail::input_only, Filling::random, [&] {
    building.random = Random(request.seed);
    building.size = static_cast<std::uint32_t>(4 + building.random.skewed(63));
    const Node tree = TreeMaker(building.random, building.habits).make(subject_.shape(), building.size);
    return run_tree(thaw(tree, subject_.shape()), UserCode::run, false);
  });
}

void Probe::answer(Detail detail, Filling filling, const std::function<Verdict()>& run) {
  const ScratchScope scratch;
  const Override<BuildWitness*> witness(building.witness, this);
  describes_ = detail == Detail::everything || detail == Detail::input_only;
  subject_.schedule_leak_checks(detail == Detail::verdict_without_leaks ? LeakChecks::deferred
                                                                        : LeakChecks::at_once);
  building.start(filling);
  const Verdict verdict = run();
  message::Done done{verdict, detail == Detail::coverage ? hits_in_code() : std::vector<Hit>()};
  std::fflush(nullptr);
  tell(channel_, std::move(done));
}

Verdict Probe::run_tree(const Node& tree, UserCode user_code, bool needs_body) {
  reset_streams();
  if (describes_) {
    const Verdict verdict = subject_.guard(tree, [&] {
      tell(channel_, message::Described{write_arguments(subject_.arguments(), tree, user_code)});
    });
    if (verdict != Verdict::passed || !(needs_body || has_source(subject_.shape()))) return verdict;
  }
  return execute(tree);
}

Verdict Probe::run_stored(const Json& input, const message::RunValue& request) {
  StoredInput stored;
  const Verdict loaded = subject_.guard(nothing, [&] {
    stored = read_arguments(subject_.arguments(), input, request.tree_hint, request.seeks_renames);
  });
  if (loaded != Verdict::passed)
    return status->incident.kind == Incident::Kind::error ? Verdict::misfit : loaded;
  tell(channel_, message::Loaded{stored.reading.notices, stored.reading.renames});
  if (request.seeks_renames) return Verdict::passed;
  if (stored.inversion.fit == Fit::excluded && request.excluded == Excluded::skip) return Verdict::stale;
  for (const std::string& change : stored.reading.changes) diverged({change, true});
  if (stored.inversion.has_tree() && !has_earlier_inputs(request.input))  // No one tree stands for several.
    tell(channel_, message::Rebuilt{encode_tree(stored.inversion.tree, subject_.shape())});
  reset_streams(stored.sources);
  const Verdict verdict = execute(stored.tree);
  if (verdict == Verdict::passed) report_unused_draws();
  return verdict;
}

Verdict Probe::execute(const Node& tree) {
  if (describes_) {
    signals().on_keyframe = KeyframeTeller(channel_);
    on_note = [&](std::string_view expression, std::string_view value) {
      tell(channel_, message::Noted{std::string(expression), printable(value)});
    };
  }
  status->attention |= please_check_memory;
  const Verdict verdict = subject_.execute(tree);
  signals().on_keyframe = nullptr;
  on_note = nullptr;
  return verdict;
}

void Probe::used_shape(std::uint64_t key) {
  if (sent_shapes_.insert(key).second) tell(channel_, used_shape_of(key));
}

void Probe::drew(std::size_t source, std::string_view label, const Json& value) {
  tell(channel_, message::Drew{source, std::string(label), value});
}

void Probe::stepped(std::size_t source) {
  if (describes_) tell(channel_, message::Stepped{source});
}

void Probe::diverged(const Divergence& divergence) { tell(channel_, message::Diverged{divergence}); }
void Probe::lost_tree() { tell(channel_, message::Rebuilt{}); }

}  // namespace coppice::detail
