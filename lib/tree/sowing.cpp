#include "tree/sowing.hpp"

#include <set>

#include "base/text.hpp"
#include "tree/nodes.hpp"
#include "tree/parsing.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_sown_trees = 32;  // A guess: each is an execution, for each file.

class Sower {
 public:
  explicit Sower(std::string_view text) : text_(text) {}

  std::vector<Node> trees_of(const Shape& shape) {
    if (shape.style == Style::sentence) return as_sentence(shape);
    if (shape.kind == Kind::bytes) return as_bytes(shape);
    if (shape.kind == Kind::sequence && shape.parts[0]->kind == Kind::integer && shape.parts[0]->width == 8)
      return as_letters(shape);
    if ((shape.kind == Kind::sequence && shape.high == 0) || !path_.insert(&shape).second) return {};
    std::vector<Node> trees;
    for (std::size_t i = 0; i < shape.parts.size() && found_ < max_sown_trees; ++i) {
      for (const Node& part : trees_of(*shape.parts[i])) {
        trees.push_back(shape.kind == Kind::choice     ? choice_node(i, part)
                        : shape.kind == Kind::sequence ? conform(list_of({part}), shape)
                                                       : with_child(*shape.simplest, i, part));
      }
    }
    // A part that is fruitless, or leads back here, is not tried again by another way.
    if (!trees.empty() && !shape.recursive) path_.erase(&shape);
    return trees;
  }

  const std::string& misfit() const { return misfit_; }

 private:
  std::vector<Node> as_sentence(const Shape& shape) {
    const Parse parsed = parse(shape, text_);
    if (parsed.tree) return found(*parsed.tree);
    const std::string_view read = text_.substr(0, parsed.furthest);
    misfit_ = parsed.gave_up
                  ? "it is too long or too deep to parse"
                  : concat("it leaves the pattern or grammar at line ", std::ranges::count(read, '\n') + 1,
                           ", column ", read.size() - (read.rfind('\n') + 1) + 1);
    return {};
  }

  std::vector<Node> as_bytes(const Shape& shape) { return if_admitted(bytes_node(text_), shape); }

  std::vector<Node> as_letters(const Shape& shape) {
    if (!in_range(shape, text_.size())) return {};
    Node* items = new_items(text_.size());
    for (std::size_t i = 0; i < text_.size(); ++i)
      items[i] = scalar_node(extend(static_cast<std::uint8_t>(text_[i]), 8, shape.parts[0]->is_signed));
    return if_admitted(list_node(items, text_.size()), shape);
  }

  std::vector<Node> if_admitted(const Node& list, const Shape& shape) {
    if (same_tree(conform(list, shape), list)) return found(list);
    misfit_ = list.count > shape.high  ? concat("it is longer than ", plural(shape.high, "byte"))
              : list.count < shape.low ? concat("it is shorter than ", plural(shape.low, "byte"))
                                       : "it holds a byte that the generator does not make";
    return {};
  }

  std::vector<Node> found(const Node& tree) {
    ++found_;
    return {tree};
  }

  std::string_view text_;
  std::set<const Shape*> path_;
  std::size_t found_ = 0;
  std::string misfit_;
};

}  // namespace

Sown sow(std::string_view text, const Shape& shape) {
  Sower sower(text);
  Sown sown{sower.trees_of(shape), {}};
  if (sown.trees.empty()) sown.misfit = sower.misfit();
  return sown;
}

}  // namespace coppice::detail
