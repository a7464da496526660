// Numbers, enums and strings in JSON, exact to the bit. `type` is a type's spec.
#pragma once

#include "base/json.hpp"
#include "value/spec.hpp"

namespace coppice::detail {

inline bool is_leaf_type(const Spec& type) {
  return is_scalar(type) || type.kind == Kind::bytes || type.style == Style::wide_integer ||
         type.style == Style::wide_float || type.style == Style::text;
}

Json leaf_to_json(const Spec& type, const Node& node);

// Takes every spelling whose meaning is certain: "12" or 12.0 for 12, an enum's name in another case.
// Throws Error with the reason.
Node leaf_from_json(const Spec& type, const Json& json);

}  // namespace coppice::detail
