// A spec is a shape plus what storage needs: names, types, and the way back to the typed generator.
#pragma once

#include <atomic>
#include <memory>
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

  bool is_reflected = false;        // A struct or an enum with no derive.
  std::string omission;             // What its derive leaves out, as a sentence.
  std::vector<std::size_t> places;  // Of a generator's parts, among the members of its type.
  std::vector<bool> required;       // A message's parts that are stored even when empty.
  std::int64_t tick_numerator = 0;  // Seconds, of a time.
  std::int64_t tick_denominator = 0;
  std::shared_ptr<const void> part_owner;  // Where no builder keeps the parts alive.

  bool holds_seeds = false;  // It has some, or a part has.
  std::size_t seed_count = 0;
  Node (*seed)(const void* state, std::size_t index) = nullptr;  // As a tree of its type.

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
enum class EnumNames : std::uint8_t { reflected, by_order };
std::vector<std::string> alternative_names(const Spec& variant, EnumNames enums = EnumNames::reflected);

// "(ns::Box<int>)" gives "Box".
std::string bare_type_name(std::string_view spelling);

std::string to_string(Site site);

}  // namespace coppice::detail
