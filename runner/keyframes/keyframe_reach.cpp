// The JSON form is a contract; docs/command-line.md describes it.
#include "runner/keyframes/keyframe_reach.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/system/json_fields.hpp"

namespace coppice::detail {
namespace {

Json named_keyframes_json(const std::set<NamedKeyframe>& keyframes) {
  Json list = Json::array();
  for (const auto& [file, line, name] : keyframes)
    list.push(Json::object({{"name", name}, {"file", file}, {"line", line}}));
  return list;
}

std::set<NamedKeyframe> named_keyframes_in(const Json& list) {
  std::set<NamedKeyframe> keyframes;
  for (const Json& item : list.items())
    keyframes.insert(
        {item.at("file").text(), static_cast<int>(item.at("line").as_int()), item.at("name").text()});
  return keyframes;
}

}  // namespace

std::string NamedKeyframe::place() const { return concat(file, ':', line); }

KeyframeReach KeyframeReach::from_json(const Json& json) {
  if (json.is_null()) return {};
  try {
    return {json.at("since").is_null() ? "" : json.at("since").text(),
            json.at("held").as_uint(),
            json.at("regained").as_uint(),
            named_keyframes_in(json.at("lost")),
            named_keyframes_in(json.at("new_taken")),
            named_keyframes_in(json.at("new_missed"))};
  } catch (const Error&) {
    return {};
  }
}

KeyframeReach KeyframeReach::of_run(const RunRecord& run) {
  const Json* json = run.details.find("derived_keyframes");
  return json != nullptr ? from_json(*json) : KeyframeReach();
}

Json KeyframeReach::to_json() const {
  return Json::object({{"since", text_or_null(since)},
                       {"held", held},
                       {"regained", regained},
                       {"lost", named_keyframes_json(lost)},
                       {"new_reached", new_taken.size()},
                       {"new_taken", named_keyframes_json(new_taken)},
                       {"new_missed", named_keyframes_json(new_missed)}});
}

}  // namespace coppice::detail
