// Where two JSON values differ.
#pragma once

#include <string>

#include "base/json.hpp"

namespace coppice::detail {

struct JsonDifference {
  std::string pointer;  // As in RFC 6901.
  const Json* left;
  const Json* right;
};

// The smallest part that holds all that differs. Bytes in hexadecimal are one value.
JsonDifference whole_difference(const Json& left, const Json& right);

// The first part that differs.
JsonDifference first_difference(const Json& left, const Json& right);

bool has_parts(const Json& value);

}  // namespace coppice::detail
