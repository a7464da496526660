// From specs to shapes.
#include <algorithm>
#include <unordered_map>

#include "tree/nodes.hpp"
#include "tree/random.hpp"
#include "tree/shape_table.hpp"
#include "value/reflection.hpp"
#include "value/spec.hpp"
#include "value/stream.hpp"

namespace coppice::detail {
namespace {

std::uint64_t hash_spec(const Spec& outer, std::vector<const Spec*>& seen) {
  const Spec& spec = underlying(outer);
  if (!spec.omission.empty()) note_omission(spec.omission);
  std::uint64_t hash = mix(hash_domain(spec), static_cast<std::uint64_t>(spec.role));
  if (spec.parts.empty()) return hash;
  if (const auto before = std::ranges::find(seen, &spec); before != seen.end()) {
    return static_cast<std::uint64_t>(before - seen.begin());
  }
  seen.push_back(&spec);
  for (const Spec* part : spec.parts) hash = mix(hash, hash_spec(*part, seen));
  return hash;
}

class ShapeCompiler {
 public:
  ShapeGraph compile(const Spec& root) {
    add(root);
    if (!graph_.finish()) {
      throw_error(recursion_,
                  "this recursive generator or type has no base case; add an alternative, an optional or a "
                  "list that may be empty, through which it can end");
    }
    return std::move(graph_);
  }

 private:
  const Shape* add(const Spec& outer) {
    for (const Spec* wrapper = &outer; wrapper != &underlying(outer); wrapper = wrapper->parts[0]) {
      if (wrapper->role == Role::reference) recursion_ = wrapper->site;
    }
    const Spec& spec = underlying(outer);
    if (spec.role == Role::source) return add_source();
    if (const auto known = shapes_.find(&spec); known != shapes_.end()) return known->second;
    Shape& shape = graph_.add(spec);
    shapes_[&spec] = &shape;
    for (const Spec* part : spec.parts) shape.parts.push_back(add(*part));
    if (spec.kind == Kind::enumeration) return &shape;
    for (const std::string& name : spec.style == Style::variant ? alternative_names(spec) : spec.names) {
      shape.tags.push_back(static_cast<std::uint16_t>(hash_text(name) & 0x3fff));
    }
    return &shape;
  }

  const Shape* add_source() {
    Domain domain;
    domain.kind = Kind::sequence;
    domain.low = 1;
    domain.high = max_steps;
    Shape& source = graph_.add(domain);
    domain.low = 0;
    domain.high = max_draws;
    Shape& step = graph_.add(domain);
    domain = {};
    domain.kind = Kind::draw;
    source.parts = {&step};
    step.parts = {&graph_.add(domain)};
    return &source;
  }

  ShapeGraph graph_;
  std::unordered_map<const Spec*, const Shape*> shapes_;
  Site recursion_{};
};

}  // namespace

std::uint64_t shape_key(const Spec& spec) {
  const Spec& inner = underlying(spec);
  if (inner.key == 0) {
    std::vector<const Spec*> seen;
    inner.key = hash_spec(inner, seen) | 1;
  }
  return inner.key;
}

const Shape& shape_of(const Spec& spec) {
  const std::uint64_t key = shape_key(spec);
  const Shape* known = find_shape(key);
  return known != nullptr ? *known : remember_shape(key, ShapeCompiler().compile(spec));
}

}  // namespace coppice::detail
