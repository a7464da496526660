// A shape says which trees a generator accepts. It is plain data, with no user code, so mutation and
// shrinking work on it anywhere, and a worker can send it to its supervisor.
//
//   kind         its node
//   integer      scalar: the value, sign-extended
//   floating     scalar: the bits of a float or a double
//   enumeration  scalar: one of `values`, or an index up to `high` when there are none
//   bytes        bytes
//   record       list: an item for each part
//   sequence     list: items of its one part
//   choice       choice: the item of one part
//   filter       list: [item of its one part]
//   bind         list: [item of its one part, key, second item]
//   draw         list: [hash of the label, key, item]
//
// The last item of a bind or a draw has a shape that is known only at run time. `key` names the shape that
// it had when it was last built (see shape_table.hpp). Building refits it if that has changed.
//
// A held node may stand for any shape, and is a leaf to all but the generator that builds it.
//
// A source is a sequence of steps, and a step is a sequence of draws. The first step holds the draws made
// before any call of more(). The body fills in the draws that a step lacks, and drops those that it does not
// ask for.
#pragma once

#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

#include "coppice/detail/spec.hpp"
#include "tree/heap.hpp"

namespace coppice::detail {

enum class Kind : std::uint8_t {
  integer,
  floating,
  enumeration,
  bytes,
  record,
  sequence,
  choice,
  filter,
  bind,
  draw
};

constexpr std::size_t key_item = 1;
constexpr std::size_t dependent_item = 2;

// What a shape says apart from its parts.
struct Domain {
  Kind kind = Kind::record;
  Style style = Style::plain;
  std::uint8_t width = 0;  // In bits.
  bool is_signed = false;  // For a float: whether it takes every bit pattern, and not a range.
  // The bounds of an integer or an index, the bits of a float's bounds as doubles, or those of a length.
  std::uint64_t low = 0;
  std::uint64_t high = 0;
  std::vector<std::uint64_t> values;  // An enumeration's values, or a choice's weights.
  std::string alphabet;               // The bytes allowed, simplest first. Empty allows all.
  std::vector<std::uint32_t> sizes;   // The elements of each container that an index stands for.
};

struct Shape : Domain {
  std::vector<const Shape*> parts;  // May lead back to this shape.
  std::vector<std::uint16_t> tags;  // Hashes of the parts' names, or empty.

  // Worked out by ShapeGraph.
  std::uint32_t place = 0;  // In its graph.
  std::uint64_t key = 0;    // Equal for shapes that accept the same trees.
  bool dynamic = false;     // Holds a filter, a bind or a draw, whose nodes change as they are built.
  bool recursive = false;   // Holds itself.
  bool elastic = false;     // Its trees can differ in size by more than a few nodes.
  Tree simplest;            // Has the fewest elements, and ends every recursion.
  // Of a grammar's part.
  bool may_be_empty = false;
  std::bitset<256> first_bytes;
};

inline bool is_scalar(const Domain& shape) { return shape.kind <= Kind::enumeration; }
inline bool is_step(const Shape& shape) {
  return shape.kind == Kind::sequence && shape.parts[0]->kind == Kind::draw;
}
inline bool is_source(const Shape& shape) { return shape.kind == Kind::sequence && is_step(*shape.parts[0]); }

const Shape* dependent_child_shape(const Shape& shape, const Node& node, std::size_t index);

// The shape of a node's child. Null for a label or a key, and for a dependent item of unknown shape.
inline const Shape* child_shape(const Shape& shape, const Node& node, std::size_t index) {
  if (node.form == Form::held) return nullptr;
  if (shape.kind == Kind::bind || shape.kind == Kind::draw) return dependent_child_shape(shape, node, index);
  return shape.parts[shape.kind == Kind::record ? index : shape.kind == Kind::choice ? node.count : 0];
}

// The simplest tree of `shape` that keeps as much of `node` as fits. `node` may be any tree.
Node conform(const Node& node, const Shape& shape);

// With the simplest tree in place of each held node.
Node without_held(const Node& node, const Shape& shape);

}  // namespace coppice::detail
