// The value tree. A node is a 16-byte value that points at its children, which it never changes and may
// share with other trees. Scalars sit directly in their parent's array.
#pragma once

#include <cstddef>
#include <cstdint>

namespace coppice::detail {

enum class Form : std::uint8_t {
  scalar,
  bytes,   // `count` packed bytes.
  list,    // `count` items.
  choice,  // One item, of the alternative numbered `count`.
  // One item: a stored value, built through its type instead of its generator. Maps and names share a node
  // with the generator within them, so `count` says how many of them lie above the one that it stands for.
  literal,
  absent,  // A member that a stored value does not mention.
  // One item: a part of an example that no generator tree was found for. It is built through its type, and
  // the search leaves it as it is. `count` tells that type (see value/held.hpp).
  held,
};

struct Node {
  union {
    std::uint64_t bits;  // Integers are sign-extended.
    const Node* items;
    const std::uint8_t* bytes;
  };
  std::uint32_t count;
  std::uint32_t weight : 24;  // Nodes and bytes in the subtree; saturates.
  Form form : 8;
};
static_assert(sizeof(Node) == 16);

constexpr Node scalar_node(std::uint64_t bits) { return {{bits}, 0, 1, Form::scalar}; }

// A map's or a name's node, as the generator within it sees it.
constexpr Node unwrapped(Node node) {
  if (node.form == Form::literal) --node.count;
  return node;
}

constexpr bool is_own_literal(const Node& node) { return node.form == Form::literal && node.count == 0; }

// For lists in braces, whose order is defined although GCC warns of `*item++` there.
[[gnu::always_inline]] inline const Node& next_item(const Node*& item) { return *item++; }

// These live in scratch memory until a Tree keeps them.
Node* new_items(std::size_t count);
Node list_node(const Node* items, std::size_t count);  // Takes over `items`.
Node sorted_list_node(Node* items, std::size_t count);
Node bytes_node(const void* bytes, std::size_t count);
Node choice_node(std::size_t alternative, Node item);

}  // namespace coppice::detail
