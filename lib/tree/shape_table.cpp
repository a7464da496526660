#include "tree/shape_table.hpp"

#include <unordered_map>

#include "tree/nodes.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_unpinned_shapes = 20'000;  // A guess: a few megabytes.

struct KnownShape {
  ShapeGraph graph;
  bool pinned = false;
};

struct ShapeTable {
  std::unordered_map<std::uint64_t, KnownShape> entries;
  std::size_t pinned = 0;
};

ShapeTable& shape_table() {
  static auto* const table = new ShapeTable;  // Outlives every static generator.
  return *table;
}

}  // namespace

const ShapeGraph* find_graph(std::uint64_t key) {
  const auto found = shape_table().entries.find(key);
  return found == shape_table().entries.end() ? nullptr : &found->second.graph;
}

const Shape* find_shape(std::uint64_t key) {
  const ShapeGraph* graph = find_graph(key);
  return graph == nullptr ? nullptr : &graph->root();
}

const Shape& remember_shape(std::uint64_t key, ShapeGraph graph) {
  return shape_table().entries.emplace(key, KnownShape{std::move(graph)}).first->second.graph.root();
}

void pin_shape(std::uint64_t key) {
  const auto found = shape_table().entries.find(key);
  if (found != shape_table().entries.end() && !std::exchange(found->second.pinned, true))
    ++shape_table().pinned;
}

void visit_shape_keys(const Node& node, const Shape& shape, const std::function<void(std::uint64_t)>& visit) {
  if (!shape.dynamic || node.form == Form::held) return;
  if (shape.kind == Kind::bind || shape.kind == Kind::draw) visit(node.items[key_item].bits);
  for (std::size_t i = 0; i < children(node).size(); ++i) {
    if (const Shape* part = child_shape(shape, node, i)) visit_shape_keys(node.items[i], *part, visit);
  }
}

void pin_shapes(const Node& node, const Shape& shape) { visit_shape_keys(node, shape, pin_shape); }

void sweep_shapes() {
  ShapeTable& table = shape_table();
  if (table.entries.size() - table.pinned < max_unpinned_shapes) return;
  std::erase_if(table.entries, [](const auto& entry) { return !entry.second.pinned; });
}

}  // namespace coppice::detail
