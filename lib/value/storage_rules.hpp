// What writing and reading a stored value must agree on.
//
// A describable value is stored through its type. An opaque one is stored as {"$tree": ...}: what its
// generator built it from. Containers of opaque values keep their usual form.
#pragma once

#include <string>

#include "base/json.hpp"
#include "value/spec.hpp"

namespace coppice::detail {

constexpr const char* tree_key = "$tree";
constexpr const char* printed_key = "$printed";

// Whether a stored value has an opaque part with no printed form, of which a change could never be seen.
bool has_unprinted_part(const Json& stored);

// Whether a generator's structure differs from its value's, so that it needs a "$tree" if it is opaque.
bool hides_structure(const Spec& generator);

// Whether it holds a gen::named, which within a "$tree" counts for more than being describable.
bool has_named_part(const Spec& generator);

// Whether its values are stored through their type. The keys that gen::named gives come before reflection's.
bool is_stored_by_type(const Spec& generator);

// Whether a message's field is left out of its stored form, unless it is required.
inline bool is_blank(const Node& field) {
  return field.form == Form::scalar ? field.bits == 0 : field.count == 0;
}

// Whether building it calls a function of the user's.
bool runs_user_code(const Spec& generator);

// The gen::named that a part of a tuple or of one_of has, seen through conversions. May be null.
const Spec* naming_of(const Spec& part);

// The generator within that gen::named, and how many wrappers lie above it. With no name, the part itself.
std::pair<const Spec*, std::uint32_t> beneath_naming(const Spec& part);

// That name, or else the part's position.
std::string part_key(const Spec& generator, std::size_t index);

// Whether the value within an optional can itself be null, and so needs {"some": ...}.
bool is_nested_optional(const Spec& optional);

}  // namespace coppice::detail
