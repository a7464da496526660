#include "mutate/stretcher.hpp"

#include <unordered_set>

#include "mutate/runs.hpp"
#include "tree/generate.hpp"
#include "tree/nodes.hpp"
#include "tree/numbering.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint64_t least_long_maximum = 256;  // Fresh inputs take each shorter length soon enough.
constexpr std::uint64_t first_length = 64;
constexpr std::uint32_t heaviest_base = 4096;
constexpr std::uint32_t fresh_size = 16;

// What an example file can hold.
constexpr std::uint64_t most_bytes = 1 << 23;
constexpr std::uint64_t most_nodes = 3 << 19;

bool is_long_list(const Shape& shape) {
  const bool is_list =
      shape.kind == Kind::bytes || (shape.kind == Kind::sequence && !is_source(shape) && !is_step(shape));
  return is_list && shape.high != unbounded_length && shape.high >= least_long_maximum &&
         shape.low < shape.high;
}

bool may_hold_long_list(const Shape& shape, std::unordered_set<const Shape*>& seen) {
  if (is_long_list(shape) || shape.kind >= Kind::bind) return true;
  return seen.insert(&shape).second &&
         std::ranges::any_of(shape.parts, [&](const Shape* part) { return may_hold_long_list(*part, seen); });
}

std::uint64_t greatest_length(const Shape& shape) {
  const std::uint64_t most =
      shape.kind == Kind::bytes ? most_bytes : most_nodes / shape.parts[0]->simplest->weight;
  return std::clamp(most, shape.low, shape.high);
}

}  // namespace

Stretcher::Stretcher(const Shape& shape, std::uint64_t seed) : shape_(shape), random_(seed) {
  std::unordered_set<const Shape*> seen;
  may_have_lists_ = may_hold_long_list(shape, seen);
}

std::optional<Node> Stretcher::stretch(const Node& input) {
  if (!may_have_lists_) return std::nullopt;
  const bool keeps_input = input.weight <= heaviest_base && random_.one_in(2);
  const Node base = keeps_input ? input : TreeMaker(random_, {}).make(shape_, fresh_size);
  chosen_ = nullptr;
  find(base, shape_, 0);
  if (chosen_ == nullptr) return std::nullopt;
  rounds_ = chosen_->rounds;
  return rebuilt(base, shape_, 0);
}

// Chooses the list that has come least far.
void Stretcher::find(const Node& node, const Shape& shape, std::uint64_t place) {
  if (is_long_list(shape) && node.form != Form::held) {
    Progress& progress = progress_[place];
    if (chosen_ == nullptr || progress < *chosen_) {
      chosen_ = &progress;
      chosen_path_ = path_;
    }
  }
  for (std::uint32_t i = 0; i < children(node).size(); ++i) {
    const Shape* part = child_shape(shape, node, i);
    if (part == nullptr) continue;
    const std::uint64_t name = shape.kind == Kind::draw     ? node.items[0].bits
                               : shape.kind == Kind::choice ? node.count
                               : shape.kind == Kind::record ? i
                                                            : 0;
    path_.push_back(i);
    find(node.items[i], *part, mix(shape.recursive ? shape.key : place, name));
    path_.pop_back();
  }
}

Node Stretcher::rebuilt(const Node& node, const Shape& shape, std::size_t depth) {
  if (depth == chosen_path_.size()) return lengthened(node, shape);
  const std::uint32_t index = chosen_path_[depth];
  return with_child(node, index, rebuilt(node.items[index], *child_shape(shape, node, index), depth + 1));
}

// The first round takes each length exactly, the next two its neighbours, and later ones any of the three.
Node Stretcher::lengthened(const Node& list, const Shape& shape) {
  const std::uint64_t greatest = greatest_length(shape);
  const std::uint64_t length =
      std::min(std::bit_ceil(std::max({chosen_->length + 1, shape.low, first_length})), greatest);
  *chosen_ = length == greatest ? Progress{rounds_ + 1, 0} : Progress{rounds_, length};
  constexpr std::uint64_t nudges[] = {0, 1, UINT64_MAX};
  const std::size_t count =
      std::clamp(length + nudges[rounds_ < 3 ? rounds_ : random_.below(3)], shape.low, greatest);

  const Shape* element = shape.kind == Kind::sequence ? shape.parts[0] : nullptr;
  if (element != nullptr && (shape.style == Style::set || shape.style == Style::map)) {
    Node* items = new_items(count);
    const bool has_keys = shape.style == Style::map && element->kind == Kind::record;
    for (std::size_t n = 0; n < count; ++n)
      items[n] = has_keys ? with_child(*element->simplest, 0, nth_tree(*element->parts[0], n))
                          : nth_tree(*element, n);
    return list_node(items, count);
  }
  const bool is_light = element == nullptr || std::uint64_t{list.weight} * count <= most_nodes * list.count;
  Node pattern =
      element != nullptr ? list_of({*element->simplest}) : bytes_node(byte_order(shape).substr(0, 1));
  if (list.count > 0 && is_light) pattern = list;
  return conform(repeated(pattern, count), shape);
}

}  // namespace coppice::detail
