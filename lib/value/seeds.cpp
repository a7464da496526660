#include "value/seeds.hpp"

#include "base/text.hpp"
#include "tree/nodes.hpp"
#include "value/inversion.hpp"
#include "value/writing.hpp"

namespace coppice::detail {
namespace {

// Each seed of a member stands beside one of every other member that has any.
std::vector<Node> seeded_records(const Spec& spec) {
  std::vector<Node> records;
  std::vector<std::vector<Node>> members;
  for (const Spec* part : spec.parts) {
    members.push_back(seed_trees(*part));
    records.resize(std::max(records.size(), members.back().size()), *shape_of(spec).simplest);
  }
  for (std::size_t i = 0; i < records.size(); ++i) {
    for (std::size_t member = 0; member < members.size(); ++member) {
      const std::vector<Node>& seeds = members[member];
      if (!seeds.empty()) records[i] = with_child(records[i], member, seeds[i % seeds.size()]);
    }
  }
  return records;
}

Node seeded_parent(const Spec& spec, std::size_t part, const Node& seed) {
  if (spec.kind == Kind::choice) return choice_node(part, seed);
  const Shape& shape = shape_of(spec);
  return spec.kind == Kind::sequence ? conform(list_of({seed}), shape) : with_child(*shape.simplest, 0, seed);
}

}  // namespace

std::vector<Node> seed_trees(const Spec& generator) {
  if (!generator.holds_seeds) return {};
  if (generator.is(Kind::record)) return seeded_records(generator);
  std::vector<Node> trees;
  for (std::size_t i = 0; i < generator.seed_count; ++i) {
    const Node value = generator.seed(generator.state, i);
    const Inversion inversion = invert(generator, literal_node(value));
    if (inversion.fit == Fit::excluded) {
      const std::string seed = write_value_json(*generator.type(), value).compact();
      throw_error(generator.site, concat("gen::seeded was given ", excerpt(std::string_view(seed)),
                                         ", which its generator cannot make; widen that, or drop the seed"));
    }
    if (inversion.has_tree()) trees.push_back(inversion.tree);
  }
  for (std::size_t part = 0; part < generator.parts.size(); ++part) {
    for (const Node& seed : seed_trees(*generator.parts[part])) {
      if (generator.role == Role::shape) {
        trees.push_back(seeded_parent(generator, part, seed));
      } else if (seed.form != Form::held || generator.role != Role::map) {
        trees.push_back(seed);
      }
    }
  }
  return trees;
}

}  // namespace coppice::detail
