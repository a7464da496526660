#include "tree/shape_graph.hpp"

#include <algorithm>
#include <cstring>

#include "base/error.hpp"
#include "base/text.hpp"
#include "tree/nodes.hpp"
#include "tree/random.hpp"
#include "tree/scalars.hpp"
#include "tree/sentence.hpp"
#include "tree/size.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint64_t endless = std::uint64_t{1} << 40;
using LeastWeights = std::vector<std::uint64_t>;  // By place.

std::uint64_t least_weight(const Shape& shape, const LeastWeights& known) {
  if (shape.kind == Kind::bytes) return 1 + shape.low;
  if (shape.kind == Kind::sequence) {
    const __uint128_t weight = __uint128_t{shape.low} * known[shape.parts[0]->place] + 1;
    return weight < endless ? static_cast<std::uint64_t>(weight) : endless;
  }
  std::uint64_t weight = shape.kind == Kind::choice ? endless : 0;
  for (const Shape* part : shape.parts) {
    weight = shape.kind == Kind::choice ? std::min(weight, known[part->place]) : weight + known[part->place];
  }
  return std::min(weight + 1, endless);
}

// Makes each shape's simplest tree out of those of its parts.
class SimplestTrees {
 public:
  explicit SimplestTrees(const LeastWeights& weights) : weights_(weights), is_made_(weights.size()) {}

  const Node& of(const Shape& shape) {
    if (!is_made_[shape.place]) {
      const ScratchScope scratch;
      const_cast<Shape&>(shape).simplest = Tree(make(shape));
      is_made_[shape.place] = true;
    }
    return *shape.simplest;
  }

 private:
  Node make(const Shape& shape) {
    if (is_scalar(shape)) return scalar_node(simplest_scalar(shape));
    if (shape.kind == Kind::bytes) return bytes_node(std::string(shape.low, byte_order(shape)[0]));
    if (shape.kind == Kind::draw) return list_of({scalar_node(0), scalar_node(0), nothing});
    if (shape.kind == Kind::bind) return list_of({of(*shape.parts[0]), scalar_node(0), nothing});
    if (shape.kind == Kind::choice) return choose(shape);
    const std::size_t count = shape.kind == Kind::sequence ? shape.low : shape.parts.size();
    Node* items = new_items(count);
    for (std::size_t i = 0; i < count; ++i) items[i] = of(*shape.parts[shape.kind == Kind::sequence ? 0 : i]);
    return list_node(items, count);
  }

  // The first alternative, unless it could lead back here or another has fewer elements.
  Node choose(const Shape& shape) {
    const auto alternative = [&](std::size_t index) { return choice_node(index, of(*shape.parts[index])); };
    if (shape.style == Style::syntax) return alternative(0);
    const auto weight = [&](const Shape* part) { return weights_[part->place]; };
    auto first = shape.parts.begin();
    if (weight(*first) >= weight(&shape) && (*first)->recursive)
      first = std::ranges::min_element(shape.parts, {}, weight);
    Node best = alternative(static_cast<std::size_t>(first - shape.parts.begin()));
    for (std::size_t i = 0; i < shape.parts.size(); ++i) {
      if (!shape.parts[i]->recursive && size_of(alternative(i), shape) < size_of(best, shape))
        best = alternative(i);
    }
    return best;
  }

  const LeastWeights& weights_;
  std::vector<bool> is_made_;
};

// Visits each shape under a start once, which tells its key and what it holds.
class Survey {
 public:
  explicit Survey(std::size_t shapes) : visits_(shapes) {}

  void run(Shape& start) {
    start_ = &start;
    const Findings findings = visit(start, 1);
    start.key = findings.key | 1;  // A key of 0 stands for none.
    start.dynamic = findings.dynamic;
    start.elastic = findings.elastic || findings.cyclic;
  }

 private:
  struct Findings {
    std::uint64_t key = 0;
    bool dynamic = false;
    bool elastic = false;
    bool cyclic = false;  // Or else they are the same from every start.
  };
  struct Visit {
    const Shape* start = nullptr;
    std::uint64_t depth = 0;  // While it is under way.
    Findings findings;
  };

  Findings visit(const Shape& shape, std::uint64_t depth) {
    Visit& known = visits_[shape.place];
    if (known.depth != 0) {
      start_->recursive = start_->recursive || &shape == start_;
      return {.key = depth - known.depth, .cyclic = true};
    }
    if (known.start == start_ || (known.start != nullptr && !known.findings.cyclic)) return known.findings;
    known.depth = depth;
    const bool has_length = shape.kind == Kind::bytes || shape.kind == Kind::sequence;
    Findings all{hash_domain(shape), shape.kind >= Kind::filter,
                 shape.kind >= Kind::bind || (has_length && shape.low != shape.high)};
    for (const Shape* part : shape.parts) {
      const Findings one = visit(*part, depth + 1);
      all = {mix(all.key, one.key), all.dynamic || one.dynamic, all.elastic || one.elastic,
             all.cyclic || one.cyclic};
    }
    known = {start_, 0, all};
    return all;
  }

  std::vector<Visit> visits_;
  Shape* start_ = nullptr;
};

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
  shape.place = static_cast<std::uint32_t>(shapes_.size() - 1);
  return shape;
}

bool ShapeGraph::finish() {
  LeastWeights weights(shapes_.size(), endless);
  for (bool lowered = true; lowered;) {
    lowered = false;
    for (auto shape = shapes_.rbegin(); shape != shapes_.rend(); ++shape) {
      const std::uint64_t weight = least_weight(**shape, weights);
      lowered = std::exchange(weights[(*shape)->place], weight) != weight || lowered;
    }
  }
  if (std::ranges::max(weights) >= endless) return false;
  Survey survey(shapes_.size());
  for (const auto& shape : shapes_) survey.run(*shape);
  SimplestTrees simplest(weights);
  for (const auto& shape : shapes_) simplest.of(*shape);
  find_first_bytes(shapes_);
  return true;
}

Json ShapeGraph::to_json() const {
  Json json = Json::array();
  for (const auto& shape : shapes_) {
    Json parts = Json::array();
    for (const Shape* part : shape->parts) parts.push(part->place);
    json.push(Json::array({static_cast<int>(shape->kind), static_cast<int>(shape->style), int{shape->width},
                           shape->is_signed, shape->low, shape->high, numbers_to_json(shape->values),
                           to_hex(shape->alphabet), parts, numbers_to_json(shape->tags),
                           numbers_to_json(shape->sizes)}));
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
    for (const Json& tag : field++->items()) target.tags.push_back(static_cast<std::uint16_t>(tag.as_uint()));
    for (const Json& size : field->items())
      target.sizes.push_back(static_cast<std::uint32_t>(size.as_uint()));
  }
  if (!graph.finish()) throw Error("a worker sent a shape with no values");
  return graph;
}

}  // namespace coppice::detail
