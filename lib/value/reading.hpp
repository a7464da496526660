// From a stored value to a tree that builds it.
#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/rename.hpp"
#include "value/spec.hpp"

namespace coppice::detail {

struct Reading {
  std::vector<std::string> notices;
  std::vector<std::string> changes;  // Opaque values that are no longer what they were.
  bool follows_renames = false;      // Whether an unknown key may stand for a missing one.
  std::vector<Rename> renames;
};

// The tree holds literals where the value is stored through its type, and is built with Filling::stored.
// Throws Error, naming the path within the value, if it does not fit.
Node read_value_json(const Spec& spec, const Json& json, const std::string& path, Reading& reading);

// The value of each of `names` in an object, or null. Throws Error for a key that is none of them.
std::vector<const Json*> members_by_name(const Json& json, const std::vector<std::string>& names,
                                         const std::string& path, Reading* reading = nullptr);

}  // namespace coppice::detail
