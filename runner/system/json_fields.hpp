// Values as the fields of a JSON report.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/units.hpp"

namespace coppice::detail {

inline Json seconds_or_null(const std::optional<Seconds>& time) {
  return time ? Json(time->count()) : Json();
}
inline Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

template <class Item, class Convert>
Json array_from(const std::vector<Item>& items, Convert convert) {
  Json array = Json::array();
  for (const Item& item : items) array.push(convert(item));
  return array;
}

template <class Value>
Json object_from(const std::map<std::string, Value>& values) {
  return Json::object({values.begin(), values.end()});
}

}  // namespace coppice::detail
