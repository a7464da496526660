#include "tree/sentence.hpp"

#include "tree/parsing.hpp"
#include "tree/shape_graph.hpp"

namespace coppice::detail {
namespace {

std::bitset<256> own_first_bytes(const Shape& shape) {
  std::bitset<256> bytes;
  if (shape.kind == Kind::enumeration) {
    for (const std::uint64_t value : shape.values) bytes.set(value);
  } else if (shape.kind == Kind::integer) {
    for (std::size_t lead = 0xc2; lead <= 0xf4; ++lead) bytes.set(lead);
  } else {
    for (const char letter : shape.alphabet.substr(0, shape.kind == Kind::bytes ? 256 : 1))
      bytes.set(static_cast<std::uint8_t>(letter));
  }
  return bytes;
}

class Rewriter {
 public:
  Rewriter(std::string_view before, std::string_view after, std::size_t reach)
      : before_(before), after_(after), reach_(reach) {
    const Difference changed = difference(before, after);
    start_ = changed.start;
    end_ = changed.end;
  }

  // The node's text is from `start` to `end`, and holds the difference.
  std::optional<Node> rewrite(const Node& node, const Shape& shape, std::size_t start, std::size_t end) {
    if (shape.kind == Kind::choice) {
      if (const std::optional<Node> item = rewrite(*node.items, *shape.parts[node.count], start, end))
        return choice_node(node.count, *item);
    } else if (!children(node).empty()) {
      if (const std::optional<Node> edited = rewrite_items(node, shape, start)) return edited;
    }
    if (!is_near(start, end) || shape.style == Style::sentence) return std::nullopt;
    return parse(shape, new_text(start, end)).tree;
  }

 private:
  std::optional<Node> rewrite_items(const Node& node, const Shape& shape, std::size_t start) {
    // The items that touch the difference.
    std::size_t first = 0;
    std::size_t first_start = start;
    std::size_t next = 0;
    for (bool has_descended = false; next < node.count && start <= end_; ++next) {
      const Shape& part = *child_shape(shape, node, next);
      const std::size_t end = start + text_length(node.items[next], part);
      if (end < start_) {
        first = next + 1;
        first_start = end;
      } else if (start <= start_ && end >= end_ && (!has_descended || end - start <= reach_)) {
        has_descended = true;
        if (const std::optional<Node> item = rewrite(node.items[next], part, start, end))
          return with_child(node, next, *item);
      }
      start = end;
    }
    if (shape.kind != Kind::sequence || next - first == node.count || !is_near(first_start, start))
      return std::nullopt;
    const std::size_t kept = node.count - (next - first);
    const std::optional<Node> run =
        parse_run(shape, new_text(first_start, start), shape.low - std::min<std::uint64_t>(shape.low, kept),
                  shape.high - kept)
            .tree;
    if (!run) return std::nullopt;
    return spliced(node, first, next - first, children(*run));
  }

  bool is_near(std::size_t start, std::size_t end) const { return (start_ - start) + (end - end_) <= reach_; }
  std::string_view new_text(std::size_t start, std::size_t end) const {
    return after_.substr(start, end + after_.size() - before_.size() - start);
  }

  std::string_view before_;
  std::string_view after_;
  std::size_t reach_;
  std::size_t start_ = 0;  // Of the difference, in `before_`.
  std::size_t end_ = 0;
};

}  // namespace

std::string text_of(const Node& node, const Shape& shape) {
  std::string text;
  append_text(text, node, shape);
  return text;
}

std::size_t text_length(const Node& node, const Shape& shape) {
  if (shape.kind == Kind::integer) return node.bits < 0x800 ? 2 : node.bits < 0x10000 ? 3 : 4;
  if (shape.kind == Kind::enumeration) return 1;
  if (shape.kind == Kind::bytes) return node.count;
  std::size_t length = shape.alphabet.size();
  for (std::size_t i = 0; i < children(node).size(); ++i)
    length += text_length(node.items[i], *child_shape(shape, node, i));
  return length;
}

const Shape& any_text() {
  static const ShapeGraph* const known = [] {
    auto* graph = new ShapeGraph;  // Outlives every static generator.
    Shape& text = graph->add({});
    text.kind = Kind::bytes;
    text.style = Style::text;
    text.high = unbounded_length;
    static_cast<void>(graph->finish());
    return graph;
  }();
  return known->root();
}

Difference difference(std::string_view before, std::string_view after) {
  const std::size_t shorter = std::min(before.size(), after.size());
  std::size_t start = 0;
  while (start < shorter && before[start] == after[start]) ++start;
  std::size_t tail = 0;
  while (start + tail < shorter && before[before.size() - 1 - tail] == after[after.size() - 1 - tail]) ++tail;
  return {start, before.size() - tail, after.substr(start, after.size() - tail - start)};
}

std::optional<Node> with_text(const Node& sentence, const Shape& shape, std::string_view text,
                              std::size_t reach) {
  const std::string before = text_of(sentence, shape);
  if (before == text) return std::nullopt;
  return Rewriter(before, text, reach).rewrite(sentence, shape, 0, before.size());
}

void find_first_bytes(std::span<const std::unique_ptr<Shape>> shapes) {
  std::vector<Shape*> syntax;
  for (const auto& shape : shapes) {
    if (shape->style != Style::syntax && shape->style != Style::sentence) continue;
    syntax.push_back(shape.get());
    shape->may_be_empty = text_length(*shape->simplest, *shape) == 0;
    shape->first_bytes = own_first_bytes(*shape);
  }
  std::ranges::reverse(syntax);  // Parts mostly come after what holds them.
  for (bool grown = true; std::exchange(grown, false);) {
    for (Shape* shape : syntax) {
      const std::bitset<256> before = shape->first_bytes;
      for (const Shape* part : shape->parts) {
        shape->first_bytes |= part->first_bytes;
        if (shape->kind == Kind::record && !part->may_be_empty) break;
      }
      grown = grown || shape->first_bytes != before;
    }
  }
}

}  // namespace coppice::detail
