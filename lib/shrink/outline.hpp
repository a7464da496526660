// A tree laid out as a flat list of places, each before its descendants. An edit never moves the places
// that come before it. Each byte of a string is a place too, so passes treat strings as lists of numbers.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "tree/nodes.hpp"
#include "tree/shape.hpp"

namespace coppice::detail::shrinking {

struct Place {
  Node node;
  const Shape* shape;
  std::uint64_t label;  // That of the draw which it is part of, or 0.
  std::size_t parent;   // The root is its own parent.
  std::size_t index;    // Among the parent's items.
  std::size_t end;      // The first place after its descendants.
};

// Gives a place a new node. `nothing` removes an element from its list.
struct Edit {
  std::size_t at;
  Node node;
};

class Outline {
 public:
  void lay_out(const Tree& tree, const Shape& shape);

  std::size_t size() const { return places_.size(); }
  const Place& operator[](std::size_t at) const { return places_[at]; }
  std::vector<std::size_t> children_of(std::size_t at) const;
  // Of the list at `at`, which is not empty.
  const Shape& element_shape(std::size_t at) const {
    return places_[at].shape->kind == Kind::bytes ? *places_[at + 1].shape : *places_[at].shape->parts[0];
  }
  bool is_within(std::size_t at, std::size_t outer) const { return at >= outer && at < places_[outer].end; }

  // The whole tree with these edits, in scratch memory. An edit within an edited place has no effect.
  Node edited(std::vector<Edit> edits) const;

 private:
  void add(const Place& place);
  const Shape& byte_shape(const Shape& bytes);
  const Shape& held_shape(const Shape& shape);
  Node edited(std::size_t at, std::span<const Edit> edits) const;

  Tree tree_;
  std::vector<Place> places_;
  std::map<const Shape*, Shape> byte_shapes_;
  std::map<const Shape*, Shape> held_shapes_;
};

// Lists are sequences and byte strings. These read and make either.
inline bool is_list(const Shape& shape) { return shape.kind == Kind::sequence || shape.kind == Kind::bytes; }
inline Node element(const Node& list, std::size_t index) {
  return list.form == Form::bytes ? scalar_node(list.bytes[index]) : list.items[index];
}
std::vector<Node> elements_of(const Node& list);
Node with_run(const Node& list, std::size_t start, std::size_t removed, std::span<const Node> inserted = {});

// A source's first step holds what is drawn before the loop, so it stays first.
inline std::size_t first_movable(const Shape& list) { return is_source(list) ? 1 : 0; }

inline bool is_simplest(const Place& place) { return same_tree(place.node, *place.shape->simplest); }

}  // namespace coppice::detail::shrinking
