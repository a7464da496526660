// How the code has moved away from a stored value.
#pragma once

#include <string>
#include <vector>

#include <optional>
#include "base/json.hpp"
#include "base/revision.hpp"

namespace coppice::detail {

// A key that the code now calls by another name: an argument, a member, a label or a rule.
struct Rename {
  std::vector<std::string> path;  // The keys from the input down to the old one. Arrays have none.
  std::string name;

  Json applied_to(const Json& input) const;  // An object that has the new key already stays as it is.
};

// The `coppice rename` commands that apply them to a property's examples and stored failures, one to a line.
std::string rename_commands(const PropertyKey& key, const std::vector<Rename>& renames);

// How a stored value ran otherwise than when it was saved.
struct Divergence {
  std::string why;
  bool changes_meaning = false;    // Or else the code only took another way, as it may after a fix.
  std::optional<Rename> rename{};  // What would mend it. A label's path lacks its source's name.
  std::size_t source = 0;
};

}  // namespace coppice::detail
