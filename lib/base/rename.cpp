#include "base/rename.hpp"

#include <span>
#include "base/earlier_inputs.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

Json with_key_renamed(const Json& value, std::span<const std::string> path, const std::string& name) {
  if (value.is_array()) {
    Json array = Json::array();
    for (const Json& item : value.items()) array.push(with_key_renamed(item, path, name));
    return array;
  }
  if (!value.is_object()) return value;
  std::vector<Json::Member> members = value.members();
  for (auto& [key, member] : members) {
    if (key != path.front()) continue;
    if (path.size() > 1) {
      member = with_key_renamed(member, path.subspan(1), name);
    } else if (value.find(name) == nullptr) {
      key = name;
    }
  }
  return Json::object(std::move(members));
}

}  // namespace

Json Rename::applied_to(const Json& input) const {
  Json renamed = with_key_renamed(input, path, name);
  if (const Json* earlier = input.find(earlier_key))
    renamed.set(std::string(earlier_key), with_key_renamed(*earlier, path, name));
  return renamed;
}

std::string rename_commands(const PropertyKey& key, const std::vector<Rename>& renames) {
  std::string text;
  for (const Rename& rename : renames) {
    text += concat("\n  coppice rename ",
                   shell_quoted(concat(key.target, '/', key.property, '/', join(rename.path, "/"))), ' ',
                   shell_quoted(rename.name));
  }
  return text;
}

}  // namespace coppice::detail
