#include "value/storage_rules.hpp"

#include <algorithm>

namespace coppice::detail {
namespace {

bool holds_any(const Spec& root, bool (*wanted)(const Spec&)) {
  std::vector<const Spec*> seen{&root};
  for (std::size_t next = 0; next < seen.size(); ++next) {
    if (wanted(*seen[next])) return true;
    for (const Spec* part : seen[next]->parts) {
      if (part->is_type == root.is_type && std::ranges::find(seen, part) == seen.end()) seen.push_back(part);
    }
  }
  return false;
}

bool is_named(const Spec& spec) { return spec.role == Role::named && !spec.name.empty(); }

}  // namespace

bool has_unprinted_part(const Json& stored) {
  if (stored.find(tree_key) != nullptr) return stored.find(printed_key) == nullptr;
  if (stored.is_array()) return std::ranges::any_of(stored.items(), has_unprinted_part);
  return stored.is_object() &&
         std::ranges::any_of(stored.members(), has_unprinted_part, &Json::Member::second);
}

bool hides_structure(const Spec& generator) {
  if (generator.is_type) return false;
  return generator.role == Role::map || generator.is(Kind::bind) || generator.is(Kind::enumeration) ||
         (generator.is(Kind::choice) && generator.style == Style::plain) ||
         (generator.is(Kind::record) && generator.style == Style::plain && generator.name.empty());
}

bool has_named_part(const Spec& generator) { return holds_any(generator, is_named); }

bool is_stored_by_type(const Spec& generator) {
  const auto is_reflected_struct = [](const Spec& type) {
    return type.is_reflected && type.kind == Kind::record;
  };
  const Spec* type = generator.type();
  return type != nullptr && !(has_named_part(generator) && holds_any(*type, is_reflected_struct));
}

bool runs_user_code(const Spec& generator) {
  return holds_any(generator, [](const Spec& spec) {
    return spec.role == Role::map || spec.is(Kind::filter) || spec.is(Kind::bind);
  });
}

const Spec* naming_of(const Spec& part) {
  if (part.role == Role::map && part.style == Style::conversion) return naming_of(*part.parts[0]);
  return is_named(part) ? &part : nullptr;
}

std::pair<const Spec*, std::uint32_t> beneath_naming(const Spec& part) {
  if (naming_of(part) == nullptr) return {&part, 0};
  std::uint32_t wrappers = 1;
  for (const Spec* above = &part; above != naming_of(part); above = above->parts[0]) ++wrappers;
  return {naming_of(part)->parts[0], wrappers};
}

std::string part_key(const Spec& generator, std::size_t index) {
  const Spec* naming = naming_of(*generator.parts[index]);
  return naming != nullptr ? naming->name : std::to_string(index);
}

bool is_nested_optional(const Spec& optional) {
  const Spec* value = optional.parts[1];
  while (value->type() == nullptr && (value->role >= Role::named || value->is(Kind::filter)))
    value = value->parts[0];
  if (value->type() != nullptr) value = value->type();
  return value->is(Kind::choice) && value->style == Style::optional;
}

}  // namespace coppice::detail
