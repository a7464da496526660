#include "value/reading.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "tree/nodes.hpp"
#include "value/building.hpp"
#include "value/scalar_json.hpp"
#include "value/storage_rules.hpp"

namespace coppice::detail {
namespace {

[[noreturn]] void misfit(const std::string& path, std::string_view reason) {
  throw Error(concat(path, ": ", reason));
}

bool holds_tree(const Json& json) {
  if (json.is_array()) return std::ranges::any_of(json.items(), holds_tree);
  return json.is_object() && std::ranges::any_of(json.members(), [](const Json::Member& member) {
           return member.first == tree_key || holds_tree(member.second);
         });
}

// An exact match, or else the only one in another letter case.
std::size_t index_of_name(const std::string& key, const std::vector<std::string>& names,
                          const std::string& path) {
  auto found = std::ranges::find(names, key);
  const auto similar = [&](const std::string& name) { return equal_ignoring_case(name, key); };
  if (found == names.end() && std::ranges::count_if(names, similar) == 1)
    found = std::ranges::find_if(names, similar);
  if (found != names.end()) return static_cast<std::size_t>(found - names.begin());
  misfit(path, concat("unknown key \"", key, "\"; ",
                      names.empty() ? "expected none" : "expected one of: ", join(names, ", ")));
}

// The new name of a key that matches none: the only one that the object lacks, or else the one in its place.
std::optional<std::size_t> index_after_rename(const Json& json, std::size_t place,
                                              const std::vector<std::string>& names) {
  const auto is_missing = [&](const std::string& name) {
    return std::ranges::none_of(
        json.members(), [&](const Json::Member& member) { return equal_ignoring_case(member.first, name); });
  };
  const auto is_its_name = [&](const std::string& name) {
    return equal_ignoring_case(json.members()[place].first, name);
  };
  if (json.members().size() != names.size() || std::ranges::any_of(names, is_its_name)) return std::nullopt;
  if (std::ranges::count_if(names, is_missing) == 1)
    return std::ranges::find_if(names, is_missing) - names.begin();
  return is_missing(names[place]) ? std::optional(place) : std::nullopt;
}

// The keys in a path such as input.rows[2].name, less the first.
std::vector<std::string> keys_in(std::string_view path) {
  std::vector<std::string> keys;
  for (std::size_t dot = path.find('.'); dot != std::string_view::npos; dot = path.find('.', dot + 1))
    keys.emplace_back(path.substr(dot + 1, path.find_first_of(".[", dot + 1) - dot - 1));
  return keys;
}

const std::vector<Json>& items_of(const Json& json, const std::string& path) {
  if (!json.is_array()) misfit(path, concat("expected an array, found ", json.kind_name()));
  return json.items();
}

void require_length(const Json& json, std::size_t length, const std::string& path) {
  const std::size_t found = items_of(json, path).size();
  if (found != length) misfit(path, concat("expected ", plural(length, "element"), ", found ", found));
}

void require_unique_keys(const Spec& spec, const Node& list, const std::string& path) {
  Node* keys = new_items(list.count);
  for (std::size_t i = 0; i < list.count; ++i)
    keys[i] = spec.style == Style::map ? list.items[i].items[0] : list.items[i];
  sorted_list_node(keys, list.count);
  if (std::adjacent_find(keys, keys + list.count, same_tree) != keys + list.count)
    misfit(path, "the same key appears twice");
}

std::vector<std::string> part_keys(const Spec& spec) {
  std::vector<std::string> keys;
  for (std::size_t i = 0; i < spec.parts.size(); ++i) keys.push_back(part_key(spec, i));
  return keys;
}

// A variant's enums that have no derive may also go by their order: "enum", "enum#2", or "list<enum>".
std::string name_of_enum(const Spec& variant, const std::string& key) {
  const std::vector<std::string> by_order = alternative_names(variant, EnumNames::by_order);
  const auto found = std::ranges::find(by_order, key);
  return found == by_order.end()
             ? key
             : alternative_names(variant)[static_cast<std::size_t>(found - by_order.begin())];
}

// A node as a map or a name above its generator sees it.
Node wrapped_node(Node node, std::uint32_t wrappers = 1) {
  if (node.form == Form::literal) node.count += wrappers;
  return node;
}

class ValueReader {
 public:
  explicit ValueReader(Reading& reading) : reading_(reading) {}

  Node read(const Spec& spec, const Json& json, const std::string& path) {
    if (spec.is_type)
      return is_leaf_type(spec) ? read_leaf(spec, json, path) : read_structure(spec, json, path);
    const bool wrapped = json.find(tree_key) != nullptr;
    const bool as_tree =
        hides_structure(spec) ? wrapped : holds_tree(json) || (in_tree_ && has_named_part(spec));
    if (spec.type() != nullptr && !as_tree) return literal_node(read(*spec.type(), json, path));
    if (!hides_structure(spec)) return read_structure(spec, json, path);
    if (!wrapped) misfit(path, R"(its type has no COPPICE_DERIVE, so it must be stored as {"$tree": ...})");

    const Json* printed = members_by_name(json, {tree_key, printed_key}, path)[1];
    const Node node = read_tree(spec, json, path);
    if (printed != nullptr && printed->is_string()) {
      const std::string now = printable(spec.builder->show(spec.state, node));
      const bool is_comparable = now != unprintable && printed->text().find(unprintable) == std::string::npos;
      if (is_comparable && now != printed->text()) {
        reading_.changes.push_back(concat(path, " has changed its meaning: it was printed as ",
                                          printed->text(), " and is now printed as ", now));
      }
    }
    return node;
  }

 private:
  static Node read_leaf(const Spec& type, const Json& json, const std::string& path) {
    try {
      return leaf_from_json(type, json);
    } catch (const Error& error) {
      misfit(path, error.what());
    }
  }

  Node read_tree(const Spec& spec, const Json& json, const std::string& path) {
    const Override<bool> within(in_tree_, true);
    // A conversion shares the "$tree" of the generator that it converts, if that has one.
    const bool shared =
        spec.role == Role::map && spec.style == Style::conversion && shares_tree(*spec.parts[0]);
    if (shared)
      return wrapped_node(read(*spec.parts[0], Json::object({{tree_key, json.at(tree_key)}}), path));
    return read_structure(spec, json.at(tree_key), concat(path, '.', tree_key));
  }

  static bool shares_tree(const Spec& spec) {
    const bool transparent =
        (spec.role >= Role::named && naming_of(spec) == nullptr) || spec.is(Kind::filter);
    return transparent ? shares_tree(*spec.parts[0]) : hides_structure(spec);
  }

  Node read_structure(const Spec& spec, const Json& json, const std::string& path) {
    if (spec.role != Role::shape) {
      const Json* inner = in_tree_ && naming_of(spec) == &spec ? json.find(spec.name) : nullptr;
      const bool keyed = inner != nullptr && json.members().size() == 1;
      return wrapped_node(
          read(*spec.parts[0], keyed ? *inner : json, keyed ? concat(path, '.', spec.name) : path));
    }
    switch (spec.kind) {
      case Kind::record:
        return spec.style == Style::message ? read_message(spec, json, path) : read_record(spec, json, path);
      case Kind::sequence: return read_sequence(spec, json, path);
      case Kind::choice: return read_choice(spec, json, path);
      case Kind::filter: return list_of({read(*spec.parts[0], json, path)});
      case Kind::bind: return read_bind(spec, json, path);
      case Kind::enumeration: return read_index(spec, json, path);
      default: misfit(path, "its generator no longer builds it from a \"$tree\"");
    }
  }

  Node read_part(const Spec& spec, std::size_t index, const Json& json, const std::string& path) {
    const auto [inner, wrappers] = beneath_naming(*spec.parts[index]);
    return wrapped_node(read(*inner, json, path), wrappers);
  }

  Node read_record(const Spec& spec, const Json& json, const std::string& path) {
    const bool derived = !spec.name.empty();
    Node* items = new_items(spec.parts.size());
    if (!derived && (spec.is_type || !json.is_object())) {
      require_length(json, spec.parts.size(), path);
      for (std::size_t i = 0; i < spec.parts.size(); ++i)
        items[i] = read_part(spec, i, json.items()[i], concat(path, '[', i, ']'));
      return list_node(items, spec.parts.size());
    }
    if (json.find(tree_key) != nullptr) misfit(path, "its generator no longer builds it from a \"$tree\"");
    const std::vector<std::string> names = derived ? spec.names : part_keys(spec);
    const std::vector<const Json*> members = members_by_name(json, names, path, &reading_);
    for (std::size_t i = 0; i < members.size(); ++i) {
      const std::string member_path = concat(path, '.', names[i]);
      if (members[i] != nullptr) {
        items[i] = derived ? read(*spec.parts[i], *members[i], member_path)
                           : read_part(spec, i, *members[i], member_path);
        continue;
      }
      items[i] = derived ? nothing : simplest_built(*spec.parts[i]);
      const std::string notice = concat(derived ? concat(spec.name, "::", names[i]) : member_path,
                                        " is not in the stored value, so it takes its default");
      if (std::ranges::find(reading_.notices, notice) == reading_.notices.end())
        reading_.notices.push_back(notice);
    }
    return list_node(items, members.size());
  }

  // The fields of a oneof stand among the others.
  Node read_message(const Spec& spec, const Json& json, const std::string& path) {
    std::vector<std::string> names;
    for (std::size_t i = 0; i < spec.parts.size(); ++i) {
      const Spec& part = *spec.parts[i];
      if (part.style != Style::oneof) names.push_back(spec.names[i]);
      if (part.style == Style::oneof) names.insert(names.end(), part.names.begin() + 1, part.names.end());
    }
    const std::vector<const Json*> fields = members_by_name(json, names, path);
    Node* items = new_items(spec.parts.size());
    for (std::size_t i = 0, next = 0; i < spec.parts.size(); ++i) {
      const Spec& part = *spec.parts[i];
      items[i] = simplest_of(spec).items[i];
      const bool is_oneof = part.style == Style::oneof;
      for (std::size_t member = 1; member < (is_oneof ? part.parts.size() : 2); ++member, ++next) {
        if (fields[next] == nullptr) continue;
        if (is_oneof && items[i].count != 0)
          misfit(path, concat('"', part.names[items[i].count], "\" and \"", names[next],
                              "\" are in the oneof ", spec.names[i], "; keep one"));
        const Node value =
            read(is_oneof ? *part.parts[member] : part, *fields[next], concat(path, '.', names[next]));
        items[i] = is_oneof ? choice_node(member, value) : value;
      }
    }
    return list_node(items, spec.parts.size());
  }

  Node read_sequence(const Spec& spec, const Json& json, const std::string& path) {
    const std::vector<Json>& elements = items_of(json, path);
    if (spec.is_type ? spec.low == spec.high : spec.style == Style::tuple)
      require_length(json, spec.low, path);
    Node* items = new_items(elements.size());
    for (std::size_t i = 0; i < elements.size(); ++i)
      items[i] = read(*spec.parts[0], elements[i], concat(path, '[', i, ']'));
    const Node list = list_node(items, elements.size());
    if (spec.is_type && spec.style != Style::plain) require_unique_keys(spec, list, path);
    return list;
  }

  Node read_choice(const Spec& spec, const Json& json, const std::string& path) {
    if (spec.style == Style::optional) {
      if (json.is_null()) return choice_node(0, list_of({}));
      if (!is_nested_optional(spec)) return choice_node(1, read(*spec.parts[1], json, path));
      const Json* some = members_by_name(json, {"some"}, path)[0];
      if (some == nullptr) misfit(path, R"(expected null or {"some": ...})");
      return choice_node(1, read(*spec.parts[1], *some, path + ".some"));
    }
    const std::vector<std::string> names =
        spec.style == Style::variant ? alternative_names(spec) : part_keys(spec);
    if (!json.is_object() || json.members().size() != 1) {
      misfit(path, concat("expected an object with one of the keys ", join(names, ", ")));
    }
    const auto& [key, value] = json.members()[0];
    const std::size_t index =
        index_of_name(spec.style == Style::variant ? name_of_enum(spec, key) : key, names, path);
    return choice_node(index, read_part(spec, index, value, concat(path, '.', key)));
  }

  Node read_bind(const Spec& spec, const Json& json, const std::string& path) {
    require_length(json, 2, path);
    const Node first = read(*spec.parts[0], json.items()[0], path + "[0]");
    const SpecHandle second = spec.second(spec.state, first);
    return list_of({first, scalar_node(0), read(*second, json.items()[1], path + "[1]")});
  }

  static Node read_index(const Spec& spec, const Json& json, const std::string& path) {
    const Node index = read_leaf(type_spec<std::uint64_t>(), json, path);
    if (index.bits > spec.high)
      misfit(path, concat("its generator now has only ", plural(spec.high + 1, "value")));
    return index;
  }

  Reading& reading_;
  bool in_tree_ = false;
};

}  // namespace

Node read_value_json(const Spec& spec, const Json& json, const std::string& path, Reading& reading) {
  const Override<Filling> stored(building.filling, Filling::stored);
  return ValueReader(reading).read(spec, json, path);
}

std::vector<const Json*> members_by_name(const Json& json, const std::vector<std::string>& names,
                                         const std::string& path, Reading* reading) {
  if (!json.is_object()) misfit(path, concat("expected an object, found ", json.kind_name()));
  std::vector<const Json*> members(names.size());
  for (std::size_t place = 0; place < json.members().size(); ++place) {
    const auto& [key, value] = json.members()[place];
    const auto renamed = reading != nullptr && reading->follows_renames
                             ? index_after_rename(json, place, names)
                             : std::nullopt;
    if (renamed) reading->renames.emplace_back(Rename{keys_in(path), names[*renamed]}).path.push_back(key);
    const std::size_t index = renamed ? *renamed : index_of_name(key, names, path);
    if (std::exchange(members[index], &value) != nullptr)
      misfit(path, concat("the key \"", names[index], "\" appears twice"));
  }
  return members;
}

}  // namespace coppice::detail
