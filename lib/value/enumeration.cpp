#include "value/enumeration.hpp"

#include <algorithm>

#include "tree/nodes.hpp"
#include "tree/scalars.hpp"
#include "value/building.hpp"

namespace coppice::detail {
namespace {

// What a fast body runs in a fraction of a second.
constexpr std::size_t max_domain_trees = 1 << 18;
// These bound the work of finding that a domain is too large, or has no end.
constexpr std::size_t max_domain_nodes = 16 * max_domain_trees;
constexpr std::size_t max_domain_depth = 64;
constexpr std::size_t max_bound_values = 4096;

struct TooMany {};

class Enumerator {
 public:
  std::vector<Node> trees_of(const Spec& generator) {
    const Spec& spec = underlying(generator);
    if (spec.role == Role::source || spec.kind == Kind::floating || depth_ == max_domain_depth)
      throw TooMany{};
    const Override<std::size_t> deeper(depth_, depth_ + 1);
    std::vector<Node> trees;
    if (is_scalar(spec)) {
      if (last_rank(spec) >= max_domain_trees) throw TooMany{};
      for (std::uint64_t rank = 0; rank <= last_rank(spec); ++rank)
        add(trees, scalar_node(scalar_at_rank(spec, rank)));
    } else if (spec.kind == Kind::choice) {
      for (std::size_t i = 0; i < spec.parts.size(); ++i) {
        for (const Node& item : trees_of(*spec.parts[i])) add(trees, choice_node(i, item));
      }
    } else if (spec.kind == Kind::bind) {
      trees = bound_trees(spec);
    } else if (spec.kind == Kind::bytes || spec.kind == Kind::sequence) {
      trees = lists(spec);
    } else {
      trees = {list_of({})};
      for (const Spec* part : spec.parts) trees = extended(trees, trees_of(*part), spec.style);
    }
    return trees;
  }

 private:
  void add(std::vector<Node>& trees, const Node& tree) {
    nodes_ += 1 + children(tree).size();
    if (trees.size() == max_domain_trees || nodes_ > max_domain_nodes) throw TooMany{};
    trees.push_back(tree);
  }

  // Building would only turn the other lists into these.
  static bool may_follow(const Node& list, const Node& item, Style style) {
    const auto is_item = [&](const Node& other) { return same_tree(other, item); };
    if (style == Style::subset) return list.count == 0 || list.items[list.count - 1].bits < item.bits;
    return style != Style::permutation || std::ranges::none_of(children(list), is_item);
  }

  std::vector<Node> extended(const std::vector<Node>& lists, const std::vector<Node>& items, Style style) {
    const bool keeps_all = style != Style::subset && style != Style::permutation;
    if (lists.size() * items.size() > (keeps_all ? max_domain_trees : max_domain_nodes)) throw TooMany{};
    std::vector<Node> longer;
    for (const Node& list : lists) {
      for (const Node& item : items) {
        const auto byte = static_cast<char>(item.bits);
        if (!may_follow(list, item, style)) continue;
        add(longer, list.form == Form::bytes ? spliced(list, list.count, 0, std::string_view(&byte, 1))
                                             : spliced(list, list.count, 0, std::span(&item, 1)));
      }
    }
    return longer;
  }

  std::vector<Node> lists(const Spec& spec) {
    if (spec.high > max_domain_depth * max_domain_depth || spec.style == Style::utf8) throw TooMany{};
    std::vector<Node> elements;
    if (spec.kind == Kind::sequence) {
      elements = trees_of(*spec.parts[0]);
    } else {
      for (const char byte : byte_order(spec))
        elements.push_back(scalar_node(static_cast<std::uint8_t>(byte)));
    }
    std::vector<Node> all;
    std::vector<Node> of_length{spec.kind == Kind::bytes ? bytes_node("") : list_of({})};
    for (std::uint64_t length = 0; length <= spec.high; ++length) {
      if (length > 0) of_length = extended(of_length, elements, spec.style);
      for (std::size_t i = 0; i < of_length.size() && length >= spec.low; ++i) add(all, of_length[i]);
    }
    return all;
  }

  std::vector<Node> bound_trees(const Spec& bind) {
    std::vector<Node> trees;
    for (const Node& first : trees_of(*bind.parts[0])) {
      if (++bound_values_ > max_bound_values) throw TooMany{};
      try {
        const SpecHandle second = bind.second(bind.state, thaw(first, shape_of(*bind.parts[0])));
        for (const Node& item : trees_of(*second)) add(trees, list_of({first, scalar_node(0), item}));
      } catch (const Discarded&) {
        continue;  // A filter rejects the first value.
      }
    }
    return trees;
  }

  std::size_t depth_ = 0;
  std::size_t nodes_ = 0;
  std::size_t bound_values_ = 0;
};

}  // namespace

std::optional<std::vector<Node>> all_trees(const Spec& generator) {
  try {
    return Enumerator().trees_of(generator);
  } catch (const TooMany&) {
    return std::nullopt;
  }
}

}  // namespace coppice::detail
