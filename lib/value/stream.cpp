#include "value/stream.hpp"

#include <deque>

#include "base/error.hpp"
#include "base/text.hpp"
#include "coppice/source.hpp"
#include "tree/nodes.hpp"
#include "value/building.hpp"
#include "value/inversion.hpp"
#include "value/reading.hpp"
#include "value/writing.hpp"

namespace coppice::detail {
namespace {

// How far into a step a draw looks for its label, so that a long step stays linear.
constexpr std::size_t label_reach = 64;

// Stored draws that so many steps in a row have not asked for are taken to be left over.
constexpr unsigned max_idle_steps = 8;

// Appends to a list in scratch memory. Capacity is implied: the count, rounded up to a power of two.
Node& append_item(Node& list, Node item) {
  if (list.count == 0 || (list.count >= 4 && std::has_single_bit(list.count))) {
    Node* larger = new_items(std::max<std::size_t>(4, std::size_t{list.count} * 2));
    std::copy_n(list.items, list.count, larger);
    list.items = larger;
  }
  Node& place = const_cast<Node&>(list.items[list.count]) = item;
  ++list.count;
  return place;
}

}  // namespace

void Stream::open(const Node& tree, std::size_t index, const Json* stored) {
  index_ = index;
  planned_ = children(tree);
  recorded_ = const_cast<Node*>(&tree);
  recorded_->count = 0;
  stored_ = stored;
  stored_call_ = nullptr;
  taken_.clear();
  asked_.clear();
  draws_ = idle_steps_ = 0;
  ended_ = in_call_ = false;
  begin_step();
}

bool Stream::start_step() {
  if (!begin_step_if(stored_ != nullptr && stored_steps_remain())) return false;
  if (building.witness != nullptr) building.witness->stepped(index_);
  return true;
}

const Node& Stream::start_draw(std::string_view label, const Spec& generator) {
  if (label.starts_with('$'))
    throw Error(concat("the label \"", label, "\" starts with $, which is reserved; rename it"));
  outer_filling_ = building.filling;
  recording_ = !ended_ && (draws_++ < max_draws || in_call_);
  if (!recording_ || stored_ != nullptr) building.filling = Filling::simplest;
  const Node label_node = scalar_node(hash_text(label));
  const Node* planned = recording_ && stored_ == nullptr ? take_planned(label_node.bits) : nullptr;
  if (planned != nullptr && building.witness == nullptr && !any_held &&
      planned->items[key_item].bits == shape_key(generator) && !shape_of(generator).dynamic) {
    return record(*planned);
  }
  Node item = planned != nullptr ? planned->items[dependent_item] : nothing;
  if (recording_ && stored_ != nullptr) item = take_stored(label, generator);
  building.filled = item.form == Form::absent;
  const Node draw = list_of({label_node, scalar_node(0), item});
  if (building.filling != Filling::stored) fit_dependent(draw, generator);
  return recording_ ? record(draw) : draw.items[dependent_item];
}

void Stream::finish_draw(std::string_view label, const Spec& generator, const Node& tree) {
  if (recording_ && wants_values()) {
    Json value = write_value_json(generator, tree);
    in_call_ ? add_call_argument(label, std::move(value)) : building.witness->drew(index_, label, value);
  }
  building.filling = outer_filling_;
  building.filled = false;
}

void Stream::report_unused() {
  if (stored_ == nullptr) return;
  for (std::size_t place = 0; place < stored_->members().size(); ++place) {
    const auto& [label, draws] = stored_->members()[place];
    if (label == steps_key || taken_[label] >= draws.items().size()) continue;
    Divergence unused{concat(plural(draws.items().size() - taken_[label], "stored draw"), " of \"", label,
                             "\" went unused")};
    // Labels are stored in the order of their first draws, so a new one in this place is likely its new name.
    if (taken_[label] == 0 && place < asked_.size() && stored_->find(asked_[place]) == nullptr &&
        label != calls_key && asked_[place] != calls_key)
      unused = {concat(unused.why, ", and \"", asked_[place], "\" was drawn instead"),
                true,
                {{{label}, asked_[place]}},
                index_};
    building.witness->diverged(unused);
  }
}

bool Stream::wants_values() const { return building.witness != nullptr && building.witness->wants_values(); }

bool Stream::start_call() {
  const Json* stored = stored_ != nullptr && !ended_ ? next_stored(calls_key) : nullptr;
  in_call_ = begin_step_if(stored != nullptr);
  stored_call_ = in_call_ && stored != nullptr ? stored->members().data() : nullptr;
  if (wants_values()) call_arguments_ = Json::object();
  return in_call_;
}

std::optional<std::uint64_t> Stream::planned_scalar(std::string_view label) {
  const Node* planned = take_planned(hash_text(label));
  if (planned == nullptr || planned->items[dependent_item].form != Form::scalar) return std::nullopt;
  return planned->items[dependent_item].bits;
}

void Stream::record_scalar(std::string_view label, const Spec& spec, std::uint64_t bits) {
  ++draws_;
  shape_of(spec);
  record(list_of({scalar_node(hash_text(label)), scalar_node(shape_key(spec)), scalar_node(bits)}));
  if (building.witness != nullptr) building.witness->used_shape(shape_key(spec));
}

void Stream::add_call_argument(std::string_view name, Json value) {
  call_arguments_.set(std::string(name), std::move(value));
}

void Stream::call_diverged(std::string_view how, bool changes_meaning) {
  building.witness->diverged(
      {concat("call ", taken_[calls_key], ", of \"", stored_call_->first, "\", ", how), changes_meaning});
}

Json Stream::keep_call(std::string_view rule) {
  in_call_ = false;
  if (building.witness != nullptr) building.witness->stepped(index_);
  if (!wants_values()) return {};
  building.witness->drew(index_, calls_key, Json::object({{std::string(rule), call_arguments_}}));
  return call_arguments_;
}

void Stream::drop_call() {
  in_call_ = false;
  --recorded_->count;
  step_ = const_cast<Node*>(&recorded_->items[recorded_->count - 1]);
  planned_draws_ = {};
}

bool Stream::begin_step_if(bool stored_remains) {
  ended_ = ended_ || draws_ >= max_draws || (stored_ != nullptr ? !stored_remains : planned_.empty());
  if (!ended_) begin_step();
  return !ended_;
}

void Stream::begin_step() {
  planned_draws_ = planned_.empty() ? planned_ : children(planned_.front());
  planned_ = planned_.subspan(planned_.empty() ? 0 : 1);
  used_ = 0;
  step_ = &append_item(*recorded_, list_node(nullptr, 0));
}

const Node& Stream::record(const Node& draw) { return append_item(*step_, draw).items[dependent_item]; }

const Node* Stream::take_planned(std::uint64_t label) {
  for (std::size_t i = 0; i < std::min(planned_draws_.size(), label_reach); ++i) {
    const Node& draw = planned_draws_[i];
    if ((used_ >> i & 1) != 0 || draw.items[0].bits != label) continue;
    used_ |= std::uint64_t{1} << i;
    // A draw that half of the window has passed by is given up.
    while ((used_ & 1) != 0 || used_ >> label_reach / 2 != 0) {
      used_ >>= 1;
      planned_draws_ = planned_draws_.subspan(1);
    }
    return &draw;
  }
  return nullptr;
}

bool Stream::stored_steps_remain() {
  if (const Json* steps = stored_->find(steps_key)) return recorded_->count <= steps->as_uint();
  return idle_steps_++ < max_idle_steps &&
         std::ranges::any_of(stored_->members(), [&](const Json::Member& draws) {
           const auto taken = taken_.find(draws.first);
           return (taken == taken_.end() ? 0 : taken->second) < draws.second.items().size();
         });
}

const Json* Stream::next_stored(std::string_view label) {
  const Json* draws = stored_->find(label);
  const auto [entry, is_first] = taken_.try_emplace(std::string(label));
  if (is_first) asked_.emplace_back(label);
  std::size_t& taken = entry->second;
  if (draws == nullptr || taken >= draws->items().size()) return nullptr;
  idle_steps_ = 0;
  return &draws->items()[taken++];
}

Node Stream::take_stored(std::string_view label, const Spec& generator) {
  const Json* json = in_call_ ? stored_call_->second.find(label) : next_stored(label);
  if (json == nullptr) {
    if (in_call_) call_diverged(concat("has no argument \"", label, "\", which takes its simplest value"));
    return nothing;
  }
  const std::string path =
      in_call_ ? concat(calls_key, '[', taken_[calls_key] - 1, "].", stored_call_->first, '.', label)
               : concat(label, '[', taken_.find(label)->second - 1, ']');
  try {
    Reading reading;
    const Node stored = read_value_json(generator, *json, path, reading);
    for (const std::string& notice : reading.notices) building.witness->diverged({notice});
    for (const std::string& change : reading.changes) building.witness->diverged({change, true});
    const Inversion inversion = invert(generator, stored);
    if (inversion.has_tree()) return inversion.tree;
    if (inversion.fit == Fit::excluded) {
      building.witness->diverged(
          {concat("a draw was replaced: ", path, " is outside its generator's range")});
      return nothing;
    }
    building.witness->lost_tree();
    building.filling = Filling::stored;
    return stored;
  } catch (const Error& misfit) {
    building.witness->diverged({concat("a draw was replaced: ", misfit.what()), true});
    return nothing;
  }
}

namespace {

struct Streams {
  std::deque<Stream> all;
  std::size_t open = 0;
  std::vector<const Json*> stored;
};

Streams streams;

}  // namespace

void reset_streams(std::vector<const Json*> stored) {
  streams.open = 0;
  streams.stored = std::move(stored);
}

void rewind_streams() { streams.open = 0; }

Stream& open_stream(const Node& tree) {
  const std::size_t index = streams.open++;
  if (index == streams.all.size()) streams.all.emplace_back();
  streams.all[index].open(tree, index, index < streams.stored.size() ? streams.stored[index] : nullptr);
  return streams.all[index];
}

void report_unused_draws() {
  for (std::size_t i = 0; i < streams.open; ++i) streams.all[i].report_unused();
}

StreamPosition stream_position() { return streams.open > 0 ? streams.all[0].position() : StreamPosition{}; }

bool start_step(Stream& stream) { return stream.start_step(); }

const Node& start_draw(Stream& stream, std::string_view label, const Spec& generator) {
  return stream.start_draw(label, generator);
}

void finish_draw(Stream& stream, std::string_view label, const Spec& generator, const Node& tree) {
  stream.finish_draw(label, generator, tree);
}

}  // namespace coppice::detail
