// A spec is a shape plus what storage needs: names, types, and the way back to the typed generator.
#pragma once

#include <atomic>
#include <string>
#include <vector>

#include "coppice/gen.hpp"
#include "tree/shape.hpp"

namespace coppice::detail {

enum class Role : std::uint8_t {
  shape,  // As its Domain says.
  source,
  // These have the trees of their one part.
  map,
  named,
  reference,
};

struct Spec : Domain {
  Role role = Role::shape;
  bool is_type = false;            // It describes a type, and has no builder.
  std::vector<const Spec*> parts;  // The builder's state keeps them alive.
  std::string name;                // Of a derived type, or given by gen::named.
  std::vector<std::string> names;  // Of a record's members, or of an enum's values.
  Site site{};

  const Builder* builder = nullptr;
  const void* state = nullptr;
  SpecHandle (*second)(const void* state, const Node& first) = nullptr;  // Of a bind.

  mutable std::atomic<std::uint32_t> references = 1;
  mutable std::uint64_t key = 0;  // Cached by shape_key.

  bool is(Kind wanted) const { return role == Role::shape && kind == wanted; }
  const Spec* type() const { return is_type ? this : builder != nullptr ? builder->type() : nullptr; }
};

// The spec beneath any maps, names and references.
const Spec& underlying(const Spec& spec);

// The key and the shape of a spec's trees. Throws Error if it has none, as recursion with no base case.
std::uint64_t shape_key(const Spec& spec);
const Shape& shape_of(const Spec& spec);

// What each alternative of a variant is called in JSON.
std::vector<std::string> alternative_names(const Spec& variant);

std::string to_string(Site site);

}  // namespace coppice::detail
