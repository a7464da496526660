#include "session/transcript.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "value/stream.hpp"

namespace coppice::detail {

constexpr std::size_t max_notes = 100'000;

void Transcript::add(const message::Stepped& step) {
  SourceRecord& record = source(step.source);
  record.has_empty_step = record.has_empty_step || !record.step_has_draw;
  record.step_has_draw = false;
  ++record.steps;
  step_label_ = concat(++steps_, '.');
}

void Transcript::add(const message::Noted& note) {
  const auto& [expression, value] = note;
  if (++notes_ <= max_notes)
    add_line(expression.empty() || expression == value ? value : concat(expression, " = ", value));
}

void Transcript::add(const message::ReachedKeyframe& keyframe) {
  const std::string& name = keyframe.name;
  if (std::ranges::find(events_, name) == events_.end()) add_line(concat("key-frame \"", name, '"'));
  events_.push_back(name);
}

Transcript::SourceRecord& Transcript::source(std::size_t index) {
  sources_.resize(std::max(sources_.size(), index + 1));
  return sources_[index];
}

void Transcript::add(const message::Drew& draw) {
  SourceRecord& record = source(draw.source);
  const std::string& label = draw.label;
  const Json& value = draw.value;
  auto known = std::ranges::find_if(record.draws, [&](const auto& entry) { return entry.first == label; });
  if (known == record.draws.end()) known = record.draws.insert(known, {label, {}});
  known->second.push_back(value);
  record.step_has_draw = true;
  // A machine tells its calls in notes of its own.
  if (label != calls_key) add_line(concat(label, " = ", value.pretty()));
}

void Transcript::add_line(const std::string& text) {
  if (steps_ > 0) step_label_.resize(std::max<std::size_t>(4, step_label_.size() + 1), ' ');
  story_.push_back(std::exchange(step_label_, {}) + text);
}

Json Transcript::draws_of(std::size_t source) const {
  Json json = Json::object();
  if (source >= sources_.size()) return json;
  const SourceRecord& record = sources_[source];
  for (const auto& [label, values] : record.draws) json.set(label, Json::array(values));
  if (record.has_empty_step || !record.step_has_draw) json.set(steps_key, record.steps);
  return json;
}

}  // namespace coppice::detail
