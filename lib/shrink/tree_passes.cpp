// Passes that replace or move whole subtrees.
#include "shrink/order.hpp"
#include "shrink/passes.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail::shrinking {
namespace {

// Guesses: enough for every pair in a small tree, while a large one costs a constant for each place.
constexpr std::size_t most_peers = 8;
constexpr std::size_t furthest_peer = 256;
constexpr std::size_t most_small_descendants = 8;
constexpr std::size_t most_places_to_rearrange = 40;

// A generator that recurses through binds has other bounds, and so another key, at each level.
bool is_alike(const Shape& a, const Shape& b) {
  if (a.key == b.key) return true;
  return a.kind == b.kind && a.parts.size() == b.parts.size() && a.dynamic && b.dynamic;
}

// The next few places after `at` and its descendants that could hold its value.
std::vector<std::size_t> later_peers(const Outline& outline, std::size_t at) {
  const Shape& shape = *outline[at].shape;
  const std::size_t end = std::min(outline.size(), outline[at].end + furthest_peer);
  std::vector<std::size_t> peers;
  for (std::size_t other = outline[at].end; other < end && peers.size() < most_peers; ++other) {
    const Shape& theirs = *outline[other].shape;
    const bool both_integers = shape.kind == Kind::integer && theirs.kind == Kind::integer;
    if (both_integers || is_alike(shape, theirs)) peers.push_back(other);
  }
  return peers;
}

// The smallest descendants, then ones that are ever nearer, so that a long chain is halved at each success.
std::vector<std::size_t> descendants_to_hoist(const Outline& outline, std::size_t at) {
  std::vector<std::size_t> all;
  std::vector<std::size_t> nearest;
  for (std::size_t inner = at + 1; inner < outline[at].end; ++inner) {
    if (!is_alike(*outline[at].shape, *outline[inner].shape)) continue;
    all.push_back(inner);
    if (nearest.empty() || !outline.is_within(inner, nearest.back())) nearest.push_back(inner);
  }
  std::ranges::stable_sort(all, {}, [&](std::size_t inner) { return outline[inner].end - inner; });
  if (all.size() <= most_small_descendants) return all;
  std::vector<std::size_t> chosen;
  for (std::size_t larger = all.size() / 2; larger > 0; larger /= 2)
    chosen.push_back(all[all.size() - larger]);
  chosen.insert(chosen.end(), nearest.begin(), nearest.end());
  return chosen;
}

// At most `count` of a list's elements, less those that are simplest and so probably there only to fill it.
Node essence(const Node& list, const Shape& shape, std::size_t count) {
  if (!is_list(shape)) return list;
  const Node filler = shape.kind == Kind::bytes ? scalar_node(static_cast<std::uint8_t>(byte_order(shape)[0]))
                                                : *shape.parts[0]->simplest;
  std::vector<Node> kept = elements_of(list);
  std::erase_if(kept, [&](const Node& node) { return same_tree(node, filler); });
  return with_run(list, 0, list.count, std::span(kept).first(std::min(count, kept.size())));
}

bool may_recurse(const Shape& shape) { return shape.recursive || (shape.dynamic && !is_source(shape)); }

// The trees that exchanging two descendants of the root's kind gives.
std::vector<Tree> exchanges(const Tree& tree, const Shape& shape) {
  const ScratchScope scratch;
  Outline outline;
  outline.lay_out(tree, shape);
  std::vector<Tree> trees;
  for (std::size_t a = 1; a < outline.size(); ++a) {
    if (!is_alike(shape, *outline[a].shape)) continue;
    for (std::size_t b = outline[a].end; b < outline.size(); ++b) {
      if (!is_alike(shape, *outline[b].shape) || same_tree(outline[a].node, outline[b].node)) continue;
      trees.emplace_back(conform(outline.edited({{a, outline[b].node}, {b, outline[a].node}}), shape));
    }
  }
  return trees;
}

}  // namespace

void use_simplest(Shrinking& state, std::size_t at) {
  const Shape& shape = *state.outline()[at].shape;
  if (shape.kind != Kind::draw) state.replace(at, *shape.simplest);
}

void hoist_descendant(Shrinking& state, std::size_t at) {
  const Outline& outline = state.outline();
  const Shape& shape = *outline[at].shape;
  if (!may_recurse(shape)) return;
  const auto hoists = [&](std::size_t inner) { return state.improves(at, outline[inner].node); };
  while (std::ranges::any_of(descendants_to_hoist(outline, at), hoists) && state.follow(at)) {
  }
}

void change_alternative(Shrinking& state, std::size_t at) {
  const Place& place = state.outline()[at];
  if (place.shape->kind != Kind::choice) return;
  // A later alternative is simpler too when it has fewer elements.
  for (std::size_t other = 0; other < place.shape->parts.size(); ++other) {
    if (other == place.node.count) continue;
    const Shape& part = *place.shape->parts[other];
    const auto holds = [&](const Node& item) { return state.improves(at, choice_node(other, item)); };
    const Node& item = *place.node.items;
    if (holds(*part.simplest) || holds(item)) return;
    if (is_list(part) && item.form == part.simplest->form && item.count > part.high &&
        holds(essence(item, *place.shape->parts[place.node.count], part.high)))
      return;
    // Alternatives often differ only by the fields around a value.
    if (part.kind == Kind::record ? holds(list_of({item}))
                                  : item.form == Form::list && item.count > 0 && holds(*item.items)) {
      return;
    }
  }
}

void swap_parts(Shrinking& state, std::size_t at) {
  const Outline& outline = state.outline();
  const Place& place = outline[at];
  if (place.shape->kind == Kind::draw || (is_step(*place.shape) && place.index == 0)) return;
  for (const std::size_t peer : later_peers(outline, at)) {
    const Place& other = outline[peer];
    if (other.shape->key == place.shape->key && compare_values(other.node, place.node, *place.shape) >= 0)
      continue;
    if (state.improves({{at, other.node}, {peer, place.node}})) return;
  }
}

// One exchange of subtrees often loses the failure, and a second brings it back.
void rearrange_tree(Shrinking& state, std::size_t at) {
  const Place& place = state.outline()[at];
  if (!may_recurse(*place.shape) || state.outline().size() > most_places_to_rearrange) return;
  for (const Tree& once : exchanges(Tree(place.node), *place.shape)) {
    for (const Tree& twice : exchanges(once, *place.shape)) {
      if (state.improves(at, *twice)) return;
    }
  }
}

void move_elements(Shrinking& state, std::size_t at) {
  const Outline& outline = state.outline();
  if (!is_list(*outline[at].shape) || is_step(*outline[at].shape)) return;
  const auto moves_to = [&](std::size_t peer) {
    const Place& from = outline[at];
    const Place& to = outline[peer];
    if (to.shape->key != from.shape->key) return false;
    const std::vector<Node> elements = elements_of(from.node);
    for (std::size_t count = std::min(from.node.count - from.shape->low, to.shape->high - to.node.count);
         count > 0; count /= 2) {
      const ScratchScope scratch;
      if (state.improves({{at, with_run(from.node, elements.size() - count, count)},
                          {peer, with_run(to.node, 0, 0, std::span(elements).last(count))}})) {
        return true;
      }
    }
    return false;
  };
  while (std::ranges::any_of(later_peers(outline, at), moves_to) && state.follow(at)) {
  }
}

}  // namespace coppice::detail::shrinking
