// The engine's half of the containers whose elements are distinct or ordered. Their trees are plain lists,
// which mutation and shrinking treat like any other, and building puts them right.
#include <numeric>
#include <set>

#include "base/text.hpp"
#include "coppice/generators/containers.hpp"
#include "tree/nodes.hpp"
#include "tree/numbering.hpp"
#include "tree/scalars.hpp"
#include "value/building.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint64_t countless = std::uint64_t{1} << 31;

// Guesses: enough for a filter that is sparse, or a function that maps many values to one.
constexpr std::uint64_t base_spare_tries = 10'000;
constexpr std::uint64_t spare_tries_per_element = 50;

std::uint64_t count_lists(std::uint64_t letters, const Domain& lengths) {
  if (letters == 1) return std::min(span_of(lengths) + 1, countless);
  std::uint64_t total = 0;
  std::uint64_t of_length = 1;
  for (std::uint64_t length = 0; length <= lengths.high; ++length, of_length *= letters) {
    if (of_length >= countless) return countless;
    total += length >= lengths.low ? of_length : 0;
  }
  return std::min(total, countless);
}

// At least as many as the values that a spec has.
std::uint64_t count_values(const Spec& spec, unsigned depth = 0) {
  if (depth > 8 || spec.role == Role::reference || spec.role == Role::source) return countless;
  const auto count_part = [&](const Spec* part) { return count_values(*part, depth + 1); };
  if (spec.role != Role::shape || spec.kind == Kind::filter) return count_part(spec.parts[0]);
  std::uint64_t count = spec.kind == Kind::choice ? 0 : 1;
  switch (spec.kind) {
    case Kind::integer:
    case Kind::enumeration: return std::min(last_rank(spec), countless - 1) + 1;
    case Kind::bytes: return count_lists(byte_order(spec).size(), spec);
    case Kind::sequence: return count_lists(count_part(spec.parts[0]), spec);
    case Kind::record:
      for (const Spec* part : spec.parts) count = std::min(count * count_part(part), countless);
      return count;
    case Kind::choice:
      for (const Spec* part : spec.parts) count = std::min(count + count_part(part), countless);
      return count;
    default: return countless;
  }
}

// Whether the keys are a part of their own, and not hidden by a function.
bool has_key_part(const Spec& sequence) {
  return sequence.style == Style::map && sequence.parts[0]->is(Kind::record);
}

}  // namespace

struct SeenElements::Index {
  struct Seen {
    std::uint64_t hash;
    std::size_t position;
  };
  struct Order {
    const void* values;
    Compare less;
    bool operator()(const Seen& a, const Seen& b) const {
      return a.hash != b.hash ? a.hash < b.hash : less != nullptr && less(values, a.position, b.position);
    }
  };

  Compare equal;
  std::multiset<Seen, Order> seen;
};

SeenElements::SeenElements(const void* values, Compare equal, Compare less)
    : index_(new Index{equal, std::multiset<Index::Seen, Index::Order>(Index::Order{values, less})}) {}

SeenElements::~SeenElements() { delete index_; }

bool SeenElements::add(std::size_t position, std::uint64_t hash) {
  const auto [first, last] = index_->seen.equal_range({hash, position});
  const auto is_equal = [&](const Index::Seen& other) {
    return index_->equal(index_->seen.key_comp().values, other.position, position);
  };
  if (std::any_of(first, last, is_equal)) return false;
  index_->seen.insert(last, {hash, position});
  return true;
}

void require_distinct_values(const Spec& sequence) {
  const Spec& element = *sequence.parts[0];
  const std::uint64_t count = count_values(has_key_part(sequence) ? *element.parts[0] : element);
  if (count < countless && count < sequence.low) {
    throw_error(sequence.site, concat("this container needs ", sequence.low,
                                      " distinct values, but its generator has at most ", count,
                                      "; lower the minimum length or widen the generator"));
  }
}

void add_spare_elements(const Spec& sequence, void* container, bool (*add_until_full)(void*, const Node&)) {
  const Shape& shape = shape_of(*sequence.parts[0]);
  const Override<Filling> simplest(building.filling, Filling::simplest);
  const Override<Habits> habits(building.habits, {});
  const Override<std::uint32_t> size(building.size, 0);
  for (std::uint64_t n = 0; n < base_spare_tries + spare_tries_per_element * sequence.low; ++n) {
    // A filter on a key skips what it rejects, to keep the order. One on a map's value must look further.
    const Override<bool> retries(building.filled, has_key_part(sequence));
    const Override<Random> random(building.random, Random(n));
    const Node tree = has_key_part(sequence) ? with_child(*shape.simplest, 0, nth_tree(*shape.parts[0], n))
                                             : nth_tree(shape, n);
    try {
      if (add_until_full(container, thaw(tree, shape))) return;
    } catch (const Discarded& discarded) {
      if (discarded.condition != nullptr) throw;
    }
  }
  throw_error(sequence.site, concat("this container needs ", sequence.low,
                                    " distinct values, and its generator did not make so many; lower the "
                                    "minimum length or widen the generator"));
}

Node distinct_indices(const Node& indices, std::size_t count, Style style) {
  const auto is_index = [](const Node& item) { return item.form == Form::scalar; };
  if (indices.count > count || !std::ranges::all_of(children(indices), is_index))
    return indices;  // As stored.
  // Each index leads towards the next free one. The paths are halved as they are walked.
  std::vector<std::size_t> next(count);
  std::iota(next.begin(), next.end(), 0);
  Node* items = new_items(indices.count);
  for (std::size_t i = 0; i < indices.count; ++i) {
    std::size_t index = indices.items[i].bits;
    while (next[index] != index) index = next[index] = next[next[index]];
    next[index] = (index + 1) % count;
    items[i] = scalar_node(index);
  }
  return style == Style::subset ? sorted_list_node(items, indices.count) : list_node(items, indices.count);
}

std::vector<std::size_t> sorted_positions(const void* values, std::size_t count,
                                          bool (*less)(const void*, std::size_t, std::size_t)) {
  std::vector<std::size_t> positions(count);
  std::iota(positions.begin(), positions.end(), 0);
  std::ranges::stable_sort(positions, [&](std::size_t a, std::size_t b) { return less(values, a, b); });
  return positions;
}

}  // namespace coppice::detail
