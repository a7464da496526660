#include "value/held.hpp"

#include "tree/nodes.hpp"

namespace coppice::detail {
namespace {

std::uint32_t mark_of(const Spec& type) { return static_cast<std::uint32_t>(shape_key(type) >> 32); }

bool fits(const Node& held, const Spec& generator) {
  const Spec* type = generator.is_type ? nullptr : generator.type();
  if (type == nullptr || held.count != mark_of(*type)) return false;
  const Shape& shape = shape_of(*type);
  return same_tree(without_held(conform(*held.items, shape), shape), *held.items);
}

}  // namespace

Node hold(const Spec& generator, const Node& value) { return held_node(mark_of(*generator.type()), value); }

Node with_fitting_held(const Node& tree, const Spec& generator) {
  if (!any_held) return tree;
  if (tree.form == Form::held) return fits(tree, generator) ? tree : *shape_of(generator).simplest;
  const Spec& spec = underlying(generator);
  if (spec.role == Role::source || spec.style == Style::sentence) return tree;
  Node fitting = tree;
  for (std::size_t i = 0; i < (spec.kind == Kind::bind ? 1 : children(tree).size()); ++i) {
    const std::size_t part = spec.kind == Kind::record ? i : spec.kind == Kind::choice ? tree.count : 0;
    const Node item = with_fitting_held(tree.items[i], *spec.parts[part]);
    if (item.bits != tree.items[i].bits || item.form != tree.items[i].form)
      fitting = with_child(fitting, i, item);
  }
  return fitting;
}

}  // namespace coppice::detail
