// Carries shapes between processes, so that each can read the others' trees.
#pragma once

#include "protocol/messages.hpp"
#include "tree/shape_table.hpp"

namespace coppice::detail {

inline message::UsedShape used_shape_of(std::uint64_t key) { return {key, find_graph(key)->to_json()}; }

inline const Shape& learn_shape(const message::UsedShape& used) {
  const Shape* known = find_shape(used.key);
  return known != nullptr ? *known : remember_shape(used.key, ShapeGraph::from_json(used.graph));
}

}  // namespace coppice::detail
