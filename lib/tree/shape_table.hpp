// The shapes that this process knows, by the keys that binds and draws keep in their nodes.
#pragma once

#include <cstdint>

#include <functional>
#include "tree/shape_graph.hpp"

namespace coppice::detail {

const ShapeGraph* find_graph(std::uint64_t key);  // Null when unknown.
const Shape* find_shape(std::uint64_t key);
const Shape& remember_shape(std::uint64_t key, ShapeGraph graph);

void visit_shape_keys(const Node& node, const Shape& shape, const std::function<void(std::uint64_t)>& visit);

// A body can make a new generator in every execution. So that the table stays bounded, the search pins the
// shapes of the inputs that it keeps, and sweeps between executions.
void pin_shapes(const Node& node, const Shape& shape);
void sweep_shapes();

// Keeps a shape for good, as a root shape must be.
void pin_shape(std::uint64_t key);

}  // namespace coppice::detail
