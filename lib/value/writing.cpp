#include "value/writing.hpp"

#include <sstream>

#include "base/text.hpp"
#include "tree/nodes.hpp"
#include "value/building.hpp"
#include "value/scalar_json.hpp"
#include "value/storage_rules.hpp"

namespace coppice::detail {
namespace {

class ValueWriter {
 public:
  explicit ValueWriter(UserCode user_code) : avoid_user_code_(user_code == UserCode::avoid) {}

  Json write(const Spec& spec, const Node& node) {
    if (spec.is_type) return is_leaf_type(spec) ? leaf_to_json(spec, node) : write_structure(spec, node);
    const Spec* type = spec.type();
    const bool by_type = is_stored_by_type(spec);
    const bool by_value =
        by_type && !(in_tree_ && has_named_part(spec)) && !(avoid_user_code_ && runs_user_code(spec));
    if (by_value || is_own_literal(node) || node.form == Form::held)
      return write(*type, spec.builder->describe(spec.state, node));
    if (!hides_structure(spec)) return write_structure(spec, node);

    const bool outermost = !in_tree_ && !avoid_user_code_ && !by_type;
    const std::string printed = outermost ? spec.builder->show(spec.state, node) : std::string(unprintable);
    const Override<bool> within(in_tree_, true);
    Json json = write_structure(spec, node);
    const bool wrapped_already =
        spec.role == Role::map && spec.style == Style::conversion && json.find(tree_key) != nullptr;
    if (!wrapped_already) json = Json::object({{tree_key, std::move(json)}});
    if (printed != unprintable) json.set(printed_key, printable(printed));
    return json;
  }

 private:
  Json write_structure(const Spec& spec, const Node& node) {
    if (spec.role != Role::shape) {
      Json inner = write(*spec.parts[0], unwrapped(node));
      return in_tree_ && naming_of(spec) == &spec ? Json::object({{spec.name, std::move(inner)}}) : inner;
    }
    switch (spec.kind) {
      case Kind::record:
        return spec.style == Style::message ? write_message(spec, node) : write_record(spec, node);
      case Kind::choice: return write_choice(spec, node);
      case Kind::filter: return write(*spec.parts[0], *node.items);
      case Kind::bind: return write_bind(spec, node);
      case Kind::enumeration: return node.bits;
      default: break;
    }
    Json json = Json::array();
    for (const Node& item : children(node)) json.push(write(*spec.parts[0], item));
    return json;
  }

  // A named part goes under its name, so it needs no object of its own.
  Json write_part(const Spec& spec, std::size_t index, Node node) {
    const auto [inner, wrappers] = beneath_naming(*spec.parts[index]);
    for (std::uint32_t i = 0; i < wrappers; ++i) node = unwrapped(node);
    return write(*inner, node);
  }

  Json write_record(const Spec& spec, const Node& node) {
    const bool derived = !spec.name.empty();
    const bool keyed = in_tree_ && std::ranges::any_of(spec.parts, [](const Spec* part) {
                         return naming_of(*part) != nullptr;
                       });
    Json json = derived || keyed ? Json::object() : Json::array();
    for (std::size_t i = 0; i < spec.parts.size(); ++i) {
      if (node.items[i].form == Form::absent) continue;
      if (derived) {
        json.set(spec.names[i], write(*spec.parts[i], node.items[i]));
      } else if (keyed) {
        json.set(part_key(spec, i), write_part(spec, i, node.items[i]));
      } else {
        json.push(write(*spec.parts[i], node.items[i]));
      }
    }
    return json;
  }

  Json write_message(const Spec& spec, const Node& node) {
    Json json = Json::object();
    for (std::size_t i = 0; i < spec.parts.size(); ++i) {
      const Spec& part = *spec.parts[i];
      const Node& field = node.items[i];
      if (is_blank(field) && !spec.required[i]) continue;
      if (part.style == Style::oneof) {
        json.set(part.names[field.count], write(*part.parts[field.count], *field.items));
      } else {
        json.set(spec.names[i], write(part, field));
      }
    }
    return json;
  }

  Json write_choice(const Spec& spec, const Node& node) {
    if (spec.style == Style::plain)
      return Json::object({{part_key(spec, node.count), write_part(spec, node.count, *node.items)}});
    if (spec.style == Style::optional && node.count == 0) return {};
    Json value = write(*spec.parts[node.count], *node.items);
    if (spec.style == Style::variant)
      return Json::object({{alternative_names(spec)[node.count], std::move(value)}});
    return is_nested_optional(spec) ? Json::object({{"some", std::move(value)}}) : value;
  }

  Json write_bind(const Spec& spec, const Node& node) {
    const SpecHandle second = spec.second(spec.state, node.items[0]);
    if (building.filling != Filling::stored) fit_dependent(node, *second);
    return Json::array({write(*spec.parts[0], node.items[0]), write(*second, node.items[dependent_item])});
  }

  bool avoid_user_code_;
  bool in_tree_ = false;
};

}  // namespace

Json write_value_json(const Spec& spec, const Node& tree, UserCode user_code) {
  return ValueWriter(user_code).write(spec, tree);
}

std::string show_tree(const Spec& type, const Node& tree) { return write_value_json(type, tree).pretty(); }

std::string show_streamed(const void* value, void (*stream)(std::ostream&, const void*)) {
  std::ostringstream out;
  out.imbue(std::locale::classic());
  stream(out, value);
  return std::move(out).str();
}

}  // namespace coppice::detail
