#include "tree/size.hpp"

#include "tree/nodes.hpp"
#include "tree/sentence.hpp"

namespace coppice::detail {
namespace {

// Constants keep the order in which they are listed, unless they compete with a list that can be shorter.
std::uint64_t constant_elements(const Node& choice, const Shape& shape) {
  const std::vector<std::uint32_t>& sizes = shape.parts[choice.count]->sizes;
  const bool counts =
      !sizes.empty() && choice.items->form == Form::scalar && shape.elastic && shape.style == Style::plain;
  return counts ? sizes[choice.items->bits] : 0;
}

// The elements that a node has itself, apart from those within its children.
std::uint64_t own_elements(const Node& node, const Shape& shape) {
  switch (shape.kind) {
    case Kind::bytes: return node.count;
    case Kind::sequence: return is_step(shape) ? 0 : node.count;
    case Kind::choice:
      return shape.recursive && shape.parts[node.count]->recursive ? 1 : constant_elements(node, shape);
    case Kind::bind: {
      // A generator can also recurse by binding again.
      const Shape* second = child_shape(shape, node, dependent_item);
      return second != nullptr && second->dynamic ? 1 : 0;
    }
    default: return 0;
  }
}

}  // namespace

Size size_of(const Node& node, const Shape& shape) {
  if (node.form == Form::held) return {node.items->weight - 1U, 0};
  if (shape.style == Style::sentence) return {text_length(node, shape), 0};
  Size size{own_elements(node, shape), 0};
  for (std::size_t i = 0; i < children(node).size(); ++i) {
    const Shape* part = child_shape(shape, node, i);
    if (part == nullptr) continue;
    if (shape.kind == Kind::draw && !same_tree(node.items[i], *part->simplest)) ++size.active_draws;
    if (is_scalar(*part)) continue;
    const Size within = size_of(node.items[i], *part);
    size.elements += within.elements;
    size.active_draws += within.active_draws;
  }
  return size;
}

}  // namespace coppice::detail
