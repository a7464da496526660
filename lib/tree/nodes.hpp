// Reading and making nodes. New nodes live in scratch memory (see heap.hpp).
#pragma once

#include <algorithm>
#include <compare>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "coppice/detail/node.hpp"

namespace coppice::detail {

// Deeper than the search ever builds, and shallow enough for every recursive walk.
constexpr std::size_t max_tree_depth = 4000;

constexpr std::uint32_t max_weight = (1U << 24) - 1;
inline constexpr Node nothing{{0}, 0, 1, Form::absent};

inline std::span<const Node> children(const Node& node) {
  if (node.form == Form::list) return {node.items, node.count};
  if (node.form == Form::choice || node.form == Form::literal || node.form == Form::held)
    return {node.items, 1};
  return {};
}

inline std::string_view bytes_of(const Node& node) {
  return {reinterpret_cast<const char*>(node.bytes), node.count};
}

inline std::uint32_t clamp_weight(std::uint64_t weight) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(weight, max_weight));
}

inline std::uint32_t weight_of(std::span<const Node> items) {
  std::uint64_t weight = 1;
  for (const Node& item : items) weight += item.weight;
  return clamp_weight(weight);
}

Node list_of(std::span<const Node> items);  // Copies `items`.
inline Node list_of(std::initializer_list<Node> items) { return list_of({items.begin(), items.size()}); }
inline Node bytes_node(std::string_view bytes) { return bytes_node(bytes.data(), bytes.size()); }
Node wrap_bytes(const std::uint8_t* bytes, std::size_t count);  // Takes over scratch `bytes`.
Node literal_node(Node value);
Node held_node(std::uint32_t type_mark, Node value);

// Whether this process has made a held node. Most never do, and need not look for one.
inline bool any_held = false;

// `parent` with one child replaced.
Node with_child(const Node& parent, std::size_t index, Node child);

// A list, or bytes, with `removed` elements at `at` replaced by `inserted`.
Node spliced(const Node& list, std::size_t at, std::size_t removed, std::span<const Node> inserted);
Node spliced(const Node& bytes, std::size_t at, std::size_t removed, std::string_view inserted);

// An order on trees that needs no shape. It is not the order of simplicity.
std::strong_ordering compare_trees(const Node& a, const Node& b);
inline bool same_tree(const Node& a, const Node& b) { return compare_trees(a, b) == 0; }

std::uint64_t hash_tree(const Node& node);
std::uint64_t hash_text(std::string_view text);

}  // namespace coppice::detail
