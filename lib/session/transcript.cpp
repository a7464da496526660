#include "session/transcript.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "value/stream.hpp"

namespace coppice::detail {

void Transcript::add(const Json& message) {
  const std::string& type = message.at("type").text();
  if (type == "draw") {
    add_draw(source(message), message.at("label").text(), message.at("value"));
  } else if (type == "step") {
    SourceRecord& record = source(message);
    record.has_empty_step = record.has_empty_step || !record.step_has_draw;
    record.step_has_draw = false;
    ++record.steps;
    step_label_ = concat(++steps_, '.');
  } else if (type == "note") {
    const std::string& expression = message.at("expression").text();
    const std::string& value = message.at("value").text();
    add_line(expression.empty() || expression == value ? value : concat(expression, " = ", value));
  } else if (type == "keyframe") {
    const std::string& name = message.at("name").text();
    if (std::ranges::find(events_, name) == events_.end()) add_line(concat("key-frame \"", name, '"'));
    events_.push_back(name);
  }
}

Transcript::SourceRecord& Transcript::source(const Json& message) {
  const std::size_t index = message.at("source").as_uint();
  sources_.resize(std::max(sources_.size(), index + 1));
  return sources_[index];
}

void Transcript::add_draw(SourceRecord& record, const std::string& label, const Json& value) {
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
