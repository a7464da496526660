// Mutations that replace a whole subtree.
#include "mutate/mutation.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

constexpr int walks_to_find_part = 4;

// A random child that has a shape, or null.
const Shape* step_down(Node& node, const Shape& shape, Random& random) {
  const std::span<const Node> items = children(node);
  if (items.empty() || node.form == Form::held) return nullptr;
  std::size_t index = random.below(items.size());
  const std::size_t rival = random.below(items.size());
  if (items[rival].weight > items[index].weight && random.one_in(2)) index = rival;
  if (shape.kind == Kind::draw || (shape.kind == Kind::bind && index == key_item)) index = dependent_item;
  const Shape* part = child_shape(shape, node, index);
  node = items[index];
  return part;
}

// An integer may come from another range, as a key does from an insert to a look-up.
bool can_stand_for(const Node& node, const Shape& shape, const Shape& wanted) {
  if (node.form == Form::held) return false;
  return shape.key == wanted.key ||
         (shape.kind == Kind::integer && wanted.kind == Kind::integer && in_range(wanted, node.bits));
}

// `tree` with one of its proper descendants of the shape `wanted` replaced.
std::optional<Node> embedded(const Node& tree, const Shape& shape, const Node& part, const Shape& wanted,
                             Random& random) {
  const std::size_t count = children(tree).size();
  const std::size_t start = random.below(count);
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t index = (start + i) % count;
    const Shape* inner = child_shape(shape, tree, index);
    if (inner == nullptr || !inner->recursive) continue;
    const std::optional<Node> child =
        inner->key == wanted.key ? part : embedded(tree.items[index], *inner, part, wanted, random);
    if (child) return with_child(tree, index, *child);
  }
  return std::nullopt;
}

}  // namespace

TreeMaker MutationContext::maker() const {
  TreeMaker maker(random, habits);
  if (!habits.repeats || random.one_in(2)) return maker;
  for (int walk = 0; walk < walks_to_find_part; ++walk) {
    Node node = root;
    for (const Shape* at = &root_shape; at != nullptr; at = step_down(node, *at, random)) {
      if (node.form != Form::held && (children(node).empty() || at->recursive)) maker.echo(*at, node);
    }
  }
  return maker;
}

std::optional<Node> find_part(const Node& tree, const Shape& shape, const Shape& wanted, Random& random) {
  std::optional<Node> found;
  std::uint64_t matches = 0;
  for (int walk = 0; walk < walks_to_find_part && !found; ++walk) {
    Node node = tree;
    for (const Shape* at = &shape; at != nullptr; at = step_down(node, *at, random)) {
      if (can_stand_for(node, *at, wanted) && random.one_in(++matches)) found = node;
    }
  }
  return found;
}

std::optional<Node> regenerate(const MutationContext& context, const Node&, const Shape& shape) {
  return is_scalar(shape) ? scalar_node(random_scalar(shape, context.random, context.habits))
                          : context.fresh(shape);
}

std::optional<Node> copy_within(const MutationContext& context, const Node&, const Shape& shape) {
  return find_part(context.root, context.root_shape, shape, context.random);
}

std::optional<Node> splice(const MutationContext& context, const Node&, const Shape& shape) {
  return find_part(context.donor, context.root_shape, shape, context.random);
}

// Half the time the new alternative keeps what it can: Put{key, value} becomes Get{key}.
std::optional<Node> switch_alternative(const MutationContext& context, const Node& node, const Shape& shape) {
  if (shape.parts.size() < 2) return std::nullopt;
  const std::size_t alternative =
      (node.count + 1 + context.random.below(shape.parts.size() - 1)) % shape.parts.size();
  const Shape& part = *shape.parts[alternative];
  const bool keeps = node.items->form == part.simplest->form && context.random.one_in(2);
  return choice_node(alternative, keeps ? conform(*node.items, part) : context.fresh(part));
}

// x becomes f(x, ...), where the parent is fresh or borrowed.
std::optional<Node> grow(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  std::optional<Node> parent;
  if (random.one_in(3))
    parent = find_part(random.one_in(2) ? context.root : context.donor, context.root_shape, shape, random);
  if (!parent)
    parent = context.maker().make(
        shape, 2 * shape.simplest->weight + static_cast<std::uint32_t>(random.skewed(context.size)));
  return embedded(*parent, shape, node, shape, random);
}

// f(x, ...) becomes x.
std::optional<Node> hoist(const MutationContext& context, const Node& node, const Shape& shape) {
  Node child = node;
  const Shape* inner = step_down(child, shape, context.random);
  return inner == nullptr ? std::nullopt : find_part(child, *inner, shape, context.random);
}

}  // namespace coppice::detail
