#include "shrink/outline.hpp"

#include <string>

#include "tree/scalars.hpp"
#include "tree/shape_graph.hpp"

namespace coppice::detail::shrinking {

void Outline::lay_out(const Tree& tree, const Shape& shape) {
  tree_ = tree;
  places_.clear();
  add({*tree_, &shape, 0, 0, 0, 0});
}

void Outline::add(const Place& place) {
  const std::size_t at = places_.size();
  const Node& node = place.node;
  places_.push_back(place);
  if (node.form == Form::held) {
    places_[at].shape = &held_shape(*place.shape);
    places_[at].end = at + 1;
    return;
  }
  if (place.shape->kind == Kind::bytes) {
    const Shape& byte = byte_shape(*place.shape);
    for (std::size_t i = 0; i < node.count; ++i) {
      places_.push_back({element(node, i), &byte, place.label, at, i, at + i + 2});
    }
  }
  const std::uint64_t label = place.shape->kind == Kind::draw ? node.items[0].bits : place.label;
  for (std::size_t i = 0; i < children(node).size(); ++i) {
    if (const Shape* part = child_shape(*place.shape, node, i)) add({node.items[i], part, label, at, i, 0});
  }
  places_[at].end = places_.size();
}

// A record with no parts, which a pass can only replace by the simplest tree.
const Shape& Outline::held_shape(const Shape& shape) {
  Shape& held = held_shapes_[&shape];
  held.key = ~shape.key;
  held.simplest = shape.simplest;
  return held;
}

const Shape& Outline::byte_shape(const Shape& bytes) {
  const auto [entry, is_new] = byte_shapes_.try_emplace(&bytes);
  Shape& byte = entry->second;
  if (!is_new) return byte;
  byte.width = 8;
  if (bytes.style == Style::plain && bytes.alphabet.empty()) {
    byte.kind = Kind::integer;
    byte.high = 255;
  } else {
    byte.kind = Kind::enumeration;
    for (const char letter : byte_order(bytes)) byte.values.push_back(static_cast<std::uint8_t>(letter));
  }
  byte.key = hash_domain(byte);
  byte.simplest = Tree(scalar_node(simplest_scalar(byte)));
  return byte;
}

std::vector<std::size_t> Outline::children_of(std::size_t at) const {
  std::vector<std::size_t> found;
  for (std::size_t child = at + 1; child < places_[at].end; child = places_[child].end)
    found.push_back(child);
  return found;
}

Node Outline::edited(std::vector<Edit> edits) const {
  std::ranges::sort(edits, {}, &Edit::at);
  return edited(0, edits);
}

Node Outline::edited(std::size_t at, std::span<const Edit> edits) const {
  const Node& node = places_[at].node;
  if (edits.empty()) return node;
  if (edits.front().at == at) return edits.front().node;
  std::vector<Node> items = node.form == Form::choice ? std::vector{*node.items} : elements_of(node);
  while (!edits.empty()) {
    std::size_t child = edits.front().at;
    while (places_[child].parent != at) child = places_[child].parent;
    const auto beyond = std::ranges::lower_bound(edits, places_[child].end, {}, &Edit::at);
    const auto count = static_cast<std::size_t>(beyond - edits.begin());
    items[places_[child].index] = edited(child, edits.first(count));
    edits = edits.subspan(count);
  }
  if (node.form == Form::choice) return choice_node(node.count, items[0]);
  if (is_list(*places_[at].shape)) {
    std::erase_if(items, [](const Node& item) { return item.form == Form::absent; });
  }
  return with_run(node, 0, node.count, items);
}

std::vector<Node> elements_of(const Node& list) {
  std::vector<Node> elements(list.count);
  for (std::size_t i = 0; i < list.count; ++i) elements[i] = element(list, i);
  return elements;
}

Node with_run(const Node& list, std::size_t start, std::size_t removed, std::span<const Node> inserted) {
  if (list.form != Form::bytes) return spliced(list, start, removed, inserted);
  std::string bytes(inserted.size(), '\0');
  std::ranges::transform(inserted, bytes.begin(),
                         [](const Node& byte) { return static_cast<char>(byte.bits); });
  return spliced(list, start, removed, bytes);
}

}  // namespace coppice::detail::shrinking
