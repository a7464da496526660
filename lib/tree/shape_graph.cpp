#include "tree/shape_graph.hpp"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "base/error.hpp"
#include "base/text.hpp"
#include "tree/nodes.hpp"
#include "tree/random.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint64_t endless = std::uint64_t{1} << 40;
using LeastWeights = std::unordered_map<const Shape*, std::uint64_t>;

std::uint64_t least_weight(const Shape& shape, LeastWeights& known) {
  if (shape.kind == Kind::bytes) return 1 + shape.low;
  if (shape.kind == Kind::sequence) {
    const __uint128_t weight = __uint128_t{shape.low} * known[shape.parts[0]] + 1;
    return weight < endless ? static_cast<std::uint64_t>(weight) : endless;
  }
  std::uint64_t weight = shape.kind == Kind::choice ? endless : 0;
  for (const Shape* part : shape.parts) {
    weight = shape.kind == Kind::choice ? std::min(weight, known[part]) : weight + known[part];
  }
  return std::min(weight + 1, endless);
}

Node least_tree(const Shape& shape, LeastWeights& weights) {
  if (is_scalar(shape)) return scalar_node(simplest_scalar(shape));
  if (shape.kind == Kind::bytes) return bytes_node(std::string(shape.low, byte_order(shape)[0]));
  if (shape.kind == Kind::draw) return list_of({scalar_node(0), scalar_node(0), nothing});
  if (shape.kind == Kind::bind)
    return list_of({least_tree(*shape.parts[0], weights), scalar_node(0), nothing});
  if (shape.kind == Kind::choice) {
    // The first alternative is the simplest by contract, unless it could lead back here.
    auto best = shape.parts.begin();
    if (weights[*best] >= weights[&shape] && (*best)->recursive) {
      best = std::ranges::min_element(shape.parts, {}, [&](const Shape* part) { return weights[part]; });
    }
    return choice_node(static_cast<std::size_t>(best - shape.parts.begin()), least_tree(**best, weights));
  }
  const std::size_t count = shape.kind == Kind::sequence ? shape.low : shape.parts.size();
  Node* items = new_items(count);
  for (std::size_t i = 0; i < count; ++i) {
    items[i] = shape.kind == Kind::sequence && i > 0 ? items[0] : least_tree(*shape.parts[i], weights);
  }
  return list_node(items, count);
}

// Visits each shape under `start` once, which tells its key and what it holds.
void survey(Shape& start) {
  std::vector<const Shape*> path;
  std::unordered_map<const Shape*, std::uint64_t> keys;
  const auto visit = [&](const auto& self, const Shape& shape) -> std::uint64_t {
    if (const auto enclosing = std::ranges::find(path, &shape); enclosing != path.end()) {
      start.recursive = start.recursive || &shape == &start;
      start.elastic = true;
      return static_cast<std::uint64_t>(path.end() - enclosing);
    }
    if (const auto known = keys.find(&shape); known != keys.end()) return known->second;
    const bool has_length = shape.kind == Kind::bytes || shape.kind == Kind::sequence;
    start.dynamic = start.dynamic || shape.kind >= Kind::filter;
    start.elastic = start.elastic || shape.kind >= Kind::bind || (has_length && shape.low != shape.high);
    path.push_back(&shape);
    std::uint64_t key = hash_domain(shape);
    for (const Shape* part : shape.parts) key = mix(key, self(self, *part));
    path.pop_back();
    return keys[&shape] = key;
  };
  start.key = visit(visit, start) | 1;  // A key of 0 stands for none.
}

Json numbers_to_json(const auto& numbers) {
  Json json = Json::array();
  for (const auto number : numbers) json.push(number);
  return json;
}

}  // namespace

std::uint64_t hash_domain(const Domain& domain) {
  std::uint64_t hash = static_cast<std::uint64_t>(domain.kind) << 24 |
                       static_cast<std::uint64_t>(domain.style) << 16 | std::uint64_t{domain.width} << 8 |
                       (domain.is_signed ? 1 : 0);
  hash = mix(mix(hash, domain.low), domain.high);
  for (const std::uint64_t value : domain.values) hash = mix(hash, value);
  return domain.alphabet.empty() ? hash : mix(hash, hash_text(domain.alphabet));
}

Shape& ShapeGraph::add(const Domain& domain) {
  Shape& shape = *shapes_.emplace_back(std::make_unique<Shape>());
  static_cast<Domain&>(shape) = domain;
  return shape;
}

bool ShapeGraph::finish() {
  LeastWeights weights;
  for (const auto& shape : shapes_) weights[shape.get()] = endless;
  for (bool lowered = true; lowered;) {
    lowered = false;
    for (auto shape = shapes_.rbegin(); shape != shapes_.rend(); ++shape) {
      const std::uint64_t weight = least_weight(**shape, weights);
      lowered = std::exchange(weights[shape->get()], weight) != weight || lowered;
    }
  }
  if (std::ranges::any_of(weights, [](const auto& entry) { return entry.second >= endless; })) return false;
  for (const auto& shape : shapes_) survey(*shape);
  for (const auto& shape : shapes_) {
    const ScratchScope scratch;
    shape->simplest = Tree(least_tree(*shape, weights));
  }
  return true;
}

Json ShapeGraph::to_json() const {
  std::unordered_map<const Shape*, std::size_t> positions;
  for (const auto& shape : shapes_) positions.emplace(shape.get(), positions.size());
  Json json = Json::array();
  for (const auto& shape : shapes_) {
    Json parts = Json::array();
    for (const Shape* part : shape->parts) parts.push(positions[part]);
    json.push(Json::array({static_cast<int>(shape->kind), static_cast<int>(shape->style), int{shape->width},
                           shape->is_signed, shape->low, shape->high, numbers_to_json(shape->values),
                           to_hex(shape->alphabet), parts, numbers_to_json(shape->tags)}));
  }
  return json;
}

ShapeGraph ShapeGraph::from_json(const Json& json) {
  ShapeGraph graph;
  for (std::size_t i = 0; i < json.items().size(); ++i) graph.add({});
  auto shape = graph.shapes_.begin();
  for (const Json& entry : json.items()) {
    auto field = entry.items().begin();
    Shape& target = **shape++;
    target.kind = static_cast<Kind>(field++->as_int());
    target.style = static_cast<Style>(field++->as_int());
    target.width = static_cast<std::uint8_t>(field++->as_int());
    target.is_signed = field++->as_bool();
    target.low = field++->as_uint();
    target.high = field++->as_uint();
    for (const Json& value : field++->items()) target.values.push_back(value.as_uint());
    target.alphabet = from_hex(field++->text()).value_or("");
    for (const Json& part : field++->items()) target.parts.push_back(graph.shapes_.at(part.as_uint()).get());
    for (const Json& tag : field->items()) target.tags.push_back(static_cast<std::uint16_t>(tag.as_uint()));
  }
  if (!graph.finish()) throw Error("a worker sent a shape with no values");
  return graph;
}

}  // namespace coppice::detail
