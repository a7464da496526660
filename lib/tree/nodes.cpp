#include "tree/nodes.hpp"

#include <cstring>

#include "tree/heap.hpp"
#include "tree/random.hpp"

namespace coppice::detail {
namespace {

Node parent_node(Form form, const Node* items, std::size_t count, std::uint32_t weight) {
  Node node{{0}, static_cast<std::uint32_t>(count), weight, form};
  node.items = items;
  return node;
}

Node single_parent(Form form, std::size_t count, Node item) {
  Node* items = new_items(1);
  *items = item;
  return parent_node(form, items, count, clamp_weight(item.weight + 1));
}

}  // namespace

Node list_node(const Node* items, std::size_t count) {
  return parent_node(Form::list, items, count, weight_of({items, count}));
}

Node sorted_list_node(Node* items, std::size_t count) {
  std::sort(items, items + count, [](const Node& a, const Node& b) { return compare_trees(a, b) < 0; });
  return list_node(items, count);
}

Node list_of(std::span<const Node> items) {
  Node* copy = new_items(items.size());
  std::copy(items.begin(), items.end(), copy);
  return list_node(copy, items.size());
}

Node wrap_bytes(const std::uint8_t* bytes, std::size_t count) {
  Node node{{0}, static_cast<std::uint32_t>(count), clamp_weight(count + 1), Form::bytes};
  node.bytes = bytes;
  return node;
}

Node bytes_node(const void* bytes, std::size_t count) {
  std::uint8_t* copy = new_bytes(count);
  if (count > 0) std::memcpy(copy, bytes, count);
  return wrap_bytes(copy, count);
}

Node choice_node(std::size_t alternative, Node item) {
  return single_parent(Form::choice, alternative, item);
}
Node literal_node(Node value) { return single_parent(Form::literal, 0, value); }

Node held_node(std::uint32_t type_mark, Node value) {
  any_held = true;
  return single_parent(Form::held, type_mark, value);
}

Node with_child(const Node& parent, std::size_t index, Node child) {
  const std::span<const Node> old = children(parent);
  Node* items = new_items(old.size());
  std::copy(old.begin(), old.end(), items);
  items[index] = child;
  const bool exact = parent.weight < max_weight && parent.weight > old[index].weight;
  return parent_node(parent.form, items, parent.count,
                     exact ? clamp_weight(std::uint64_t{parent.weight} - old[index].weight + child.weight)
                           : weight_of({items, old.size()}));
}

Node spliced(const Node& list, std::size_t at, std::size_t removed, std::span<const Node> inserted) {
  const std::size_t count = list.count - removed + inserted.size();
  Node* items = new_items(count);
  Node* next = std::copy(list.items, list.items + at, items);
  next = std::copy(inserted.begin(), inserted.end(), next);
  std::copy(list.items + at + removed, list.items + list.count, next);
  return list_node(items, count);
}

Node spliced(const Node& bytes, std::size_t at, std::size_t removed, std::string_view inserted) {
  const std::size_t count = bytes.count - removed + inserted.size();
  std::uint8_t* result = new_bytes(count);
  std::uint8_t* next = std::copy(bytes.bytes, bytes.bytes + at, result);
  next = std::copy(inserted.begin(), inserted.end(), next);
  std::copy(bytes.bytes + at + removed, bytes.bytes + bytes.count, next);
  return wrap_bytes(result, count);
}

std::strong_ordering compare_trees(const Node& a, const Node& b) {
  if (a.form != b.form) return Form{a.form} <=> Form{b.form};
  if (a.form == Form::scalar) return a.bits <=> b.bits;
  if (a.form == Form::bytes) return bytes_of(a).compare(bytes_of(b)) <=> 0;
  if (a.count != b.count || a.items == b.items) return a.count <=> b.count;
  for (std::size_t i = 0; i < children(a).size(); ++i) {
    if (const auto order = compare_trees(a.items[i], b.items[i]); order != 0) return order;
  }
  return std::strong_ordering::equal;
}

std::uint64_t hash_text(std::string_view text) {
  std::uint64_t hash = text.size();
  for (; text.size() >= 8; text.remove_prefix(8)) {
    std::uint64_t word = 0;
    std::memcpy(&word, text.data(), 8);
    hash = mix(hash, word);
  }
  std::uint64_t tail = 0;
  for (const char letter : text) tail = tail << 8 | static_cast<std::uint8_t>(letter);
  return mix(hash, tail);
}

std::uint64_t hash_tree(const Node& node) {
  if (node.form == Form::scalar) return mix(0, node.bits);
  if (node.form == Form::bytes) return hash_text(bytes_of(node));
  std::uint64_t hash = mix(static_cast<std::uint64_t>(node.form), node.count);
  for (const Node& child : children(node)) hash = mix(hash, hash_tree(child));
  return hash;
}

}  // namespace coppice::detail
