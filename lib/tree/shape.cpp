#include "tree/shape.hpp"

#include <cstring>

#include "tree/nodes.hpp"
#include "tree/scalars.hpp"
#include "tree/shape_table.hpp"

namespace coppice::detail {
namespace {

bool has_generator(const Shape& shape) {
  return !is_source(shape) && !is_step(shape) && shape.kind != Kind::draw && shape.style != Style::syntax;
}

Node conform_bytes(const Node& node, const Shape& shape) {
  const std::size_t count = std::clamp<std::uint64_t>(node.count, shape.low, shape.high);
  if (count == node.count && !restricts_bytes(shape)) return node;
  std::uint8_t* bytes = new_bytes(count);
  std::memset(bytes, byte_order(shape)[0], count);
  std::copy_n(node.bytes, std::min<std::size_t>(count, node.count), bytes);
  repair_bytes(shape, {bytes, count});
  return wrap_bytes(bytes, count);
}

Node conform_items(const Node& node, const Shape& shape, std::size_t count) {
  Node* items = new_items(count);
  bool changed = count != node.count;
  for (std::size_t i = 0; i < count; ++i) {
    const Shape& part = *shape.parts[shape.kind == Kind::record ? i : 0];
    items[i] = i < node.count ? conform(node.items[i], part) : *part.simplest;
    changed = changed || std::memcmp(&items[i], &node.items[i], sizeof(Node)) != 0;
  }
  return changed ? list_node(items, count) : node;
}

// The key is dropped unless the item fits it, so that a known key always vouches for its item.
Node conform_dependent(const Node& node, const Shape& shape) {
  const Node& key = node.items[key_item];
  const bool is_draw = shape.kind == Kind::draw;
  if (key.form != Form::scalar || (is_draw && node.items[0].form != Form::scalar)) return *shape.simplest;
  const Shape* known = find_shape(key.bits);
  const Node& item = node.items[dependent_item];
  return list_of({is_draw ? node.items[0] : conform(node.items[0], *shape.parts[0]),
                  known != nullptr ? key : scalar_node(0), known != nullptr ? conform(item, *known) : item});
}

}  // namespace

const Shape* dependent_child_shape(const Shape& shape, const Node& node, std::size_t index) {
  if (index == dependent_item) return find_shape(node.items[key_item].bits);
  return index == 0 && shape.kind == Kind::bind ? shape.parts[0] : nullptr;
}

Node conform(const Node& node, const Shape& shape) {
  if (node.form == Form::held && has_generator(shape)) return node;
  if (node.form != shape.simplest->form) return *shape.simplest;
  switch (shape.kind) {
    case Kind::bytes: return conform_bytes(node, shape);
    case Kind::record: return conform_items(node, shape, shape.parts.size());
    case Kind::filter: return conform_items(node, shape, 1);
    case Kind::sequence:
      return conform_items(node, shape, std::clamp<std::uint64_t>(node.count, shape.low, shape.high));
    case Kind::choice:
      if (node.count >= shape.parts.size()) return *shape.simplest;
      return choice_node(node.count, conform(*node.items, *shape.parts[node.count]));
    case Kind::bind:
    case Kind::draw: return node.count == 3 ? conform_dependent(node, shape) : *shape.simplest;
    default: return scalar_node(nearest_scalar(shape, node.bits));
  }
}

Node without_held(const Node& node, const Shape& shape) {
  if (node.form == Form::held) return *shape.simplest;
  if (!any_held || children(node).empty()) return node;
  Node* items = new_items(children(node).size());
  for (std::size_t i = 0; i < children(node).size(); ++i) {
    const Shape* part = child_shape(shape, node, i);
    items[i] = part != nullptr ? without_held(node.items[i], *part) : node.items[i];
  }
  return node.form == Form::choice ? choice_node(node.count, *items) : list_node(items, node.count);
}

}  // namespace coppice::detail
