#include "value/building.hpp"

#include "coppice/generators/combinators.hpp"
#include "tree/nodes.hpp"
#include "value/held.hpp"
#include "value/seeds.hpp"

namespace coppice::detail {
namespace {

// A filter that accepts one value in ten then gives up once in a billion.
constexpr unsigned max_rejections = 200;

// Recursion through gen::bind is invisible to shapes, so it is ended here.
constexpr unsigned last_random_bind_depth = 12;
constexpr unsigned max_bind_depth = 200;

Node& thawed_item(const Node& node, std::size_t index) { return const_cast<Node&>(node.items[index]); }

// No run starts from the seeds of a generator that is made in it, so they often stand in for a fresh value.
Node filling_for(const Spec& spec, const Shape& shape) {
  if (spec.holds_seeds && building.filling == Filling::random && building.random.one_in(2)) {
    const std::vector<Node> seeds = seed_trees(spec);
    if (!seeds.empty()) return building.random.pick(seeds);
  }
  return building.fill(shape);
}

const Node& fit_second(const Node& tree, const Spec& second) {
  if (building.bind_depth >= max_bind_depth) throw Discarded{"gen::bind recurses less than 200 deep", {}};
  if (building.filling != Filling::stored) fit_dependent(tree, second);
  ++building.bind_depth;
  return tree.items[dependent_item];
}

}  // namespace

Building building;

void Building::start(Filling how) {
  filling = how;
  maker.reset();
  bind_depth = 0;
  filled = false;
  if (how != Filling::random) random = Random(0);
}

Node Building::fill(const Shape& shape) {
  if (filling != Filling::random || bind_depth > last_random_bind_depth) return *shape.simplest;
  if (!maker) maker.emplace(random, habits);
  return maker->make(shape, size >> bind_depth);
}

Node thaw(const Node& node, const Shape& shape) {
  if (!shape.dynamic || is_source(shape) || node.form == Form::held) return node;
  const std::span<const Node> old = children(node);
  Node* items = new_items(old.size());
  for (std::size_t i = 0; i < old.size(); ++i) {
    const Shape* part = child_shape(shape, node, i);
    items[i] = part != nullptr ? thaw(old[i], *part) : old[i];
  }
  // A key whose shape was swept vouches for nothing, and its item is not thawed.
  if (shape.kind == Kind::bind && child_shape(shape, node, dependent_item) == nullptr)
    items[key_item] = scalar_node(0);
  Node copy = node;
  copy.items = items;
  return copy;
}

std::uint32_t reweighed(const Node& node, const Shape& shape) {
  for (std::size_t i = 0; i < children(node).size(); ++i) {
    const Shape* part = child_shape(shape, node, i);
    if (part != nullptr && part->dynamic) thawed_item(node, i).weight = reweighed(node.items[i], *part);
  }
  return weight_of(children(node));
}

Node simplest_built(const Spec& spec) {
  const Shape& shape = shape_of(spec);
  const Node tree = thaw(*shape.simplest, shape);
  if (!shape.dynamic) return tree;
  const Override<Filling> simplest(building.filling, Filling::simplest);
  const Override<bool> filled(building.filled, true);
  spec.builder->check(spec.state, tree);
  return tree;
}

void fit_dependent(const Node& node, const Spec& spec) {
  const std::uint64_t key = shape_key(spec);
  if (node.items[key_item].bits != key) {
    const Shape& shape = shape_of(spec);
    const Node& old = node.items[dependent_item];
    const bool reusable = old.form == shape.simplest->form || old.form == Form::held;
    thawed_item(node, dependent_item) =
        thaw(reusable ? conform(old, shape) : filling_for(spec, shape), shape);
    thawed_item(node, key_item) = scalar_node(key);
  }
  if (any_held)
    thawed_item(node, dependent_item) =
        thaw(with_fitting_held(node.items[dependent_item], spec), shape_of(spec));
  if (building.witness != nullptr) building.witness->used_shape(key);
}

bool retry_filter(const Spec& filter, const Node& tree, unsigned rejections) {
  if (building.filling == Filling::stored) return false;
  const bool may_retry = building.filling == Filling::random || building.filled;
  if (!may_retry || rejections > max_rejections) throw Discarded{nullptr, filter.site};
  const Shape& shape = shape_of(*filter.parts[0]);
  TreeMaker maker(building.random, building.habits);
  thawed_item(tree, 0) = thaw(maker.make(shape, building.size + rejections), shape);
  return true;
}

BoundTree::BoundTree(const Node& tree, const Spec& second) : second(fit_second(tree, second)) {}
BoundTree::~BoundTree() { --building.bind_depth; }

}  // namespace coppice::detail
