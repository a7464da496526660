// A code formatter's layout engine. A group goes on one line if it fits in 120 columns, together with what
// follows it up to the next possible break.
//
// Domain: a tree at most 8 levels deep. Text, Line and Comma have no children, Nest and Group have one, and
// Concat has two. `size` is 0..15 (taken modulo 16): the length of a Text, the indent of a Nest, ignored
// otherwise. Other trees hold vacuously.
// Property: the lines are as long as those of a printer that looks ahead token by token.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace subjects::pretty_printer {

// In a group that is on one line, a Line is a space and a Comma (a trailing one) is left out.
enum class Kind : std::uint8_t { Text, Line, Comma, Nest, Group, Concat };

struct Doc {
  Kind kind;
  std::uint8_t size;
  std::vector<Doc> children;
};

struct Input {
  Doc doc;
};

using Lines = std::vector<int>;  // Their lengths.
inline constexpr int kColumns = 120;

inline std::size_t arity(Kind kind) { return kind <= Kind::Comma ? 0 : kind == Kind::Concat ? 2 : 1; }

inline bool well_formed(const Doc& doc, int levels) {
  if (levels == 0 || doc.kind > Kind::Concat || doc.children.size() != arity(doc.kind)) return false;
  for (const Doc& child : doc.children)
    if (!well_formed(child, levels - 1)) return false;
  return true;
}

inline int indent_of(const Doc& doc) { return doc.kind == Kind::Nest ? doc.size % 16 : 0; }

struct Extent {
  int flat;  // The width on one line.
  int head;  // The width up to the first break, when broken.
  bool breaks;
};

inline Extent measure(const Doc& doc, bool planted) {
  if (doc.kind == Kind::Text) return {doc.size % 16, doc.size % 16, false};
  if (doc.kind == Kind::Line) return {1, 0, true};
  if (doc.kind == Kind::Comma) return {0, 1, false};
  if (doc.kind != Kind::Concat) return measure(doc.children[0], planted);
  const Extent a = measure(doc.children[0], planted), b = measure(doc.children[1], planted);
  return {a.flat + b.flat, a.breaks ? a.head : (planted ? a.flat : a.head) + b.head, a.breaks || b.breaks};
}

// `trailing` is the width of what follows `doc`, up to the next possible break.
inline void print(const Doc& doc, int indent, int trailing, Lines& lines, bool planted) {
  if (doc.kind == Kind::Line) return lines.push_back(indent);
  if (doc.children.empty()) {
    lines.back() += measure(doc, planted).head;
    return;
  }
  if (doc.kind == Kind::Group) {
    const int end = lines.back() + measure(doc, planted).flat;
    if (end + trailing <= kColumns) {
      lines.back() = end;
      return;
    }
  }
  if (doc.kind == Kind::Concat) {
    const Extent next = measure(doc.children[1], planted);
    print(doc.children[0], indent, next.head + (next.breaks ? 0 : trailing), lines, planted);
  }
  print(doc.children.back(), indent + indent_of(doc), trailing, lines, planted);
}

struct Frame {
  const Doc* doc;
  int indent;
  bool flat;
};

// Takes one node off the stack. Returns its own width, or -1 for a line break.
inline int step(std::vector<Frame>& stack) {
  const auto [doc, indent, flat] = stack.back();
  stack.pop_back();
  for (auto child = doc->children.rbegin(); child != doc->children.rend(); ++child)
    stack.push_back({&*child, indent + indent_of(*doc), flat});
  if (doc->kind == Kind::Line) return flat ? 1 : -1;
  if (doc->kind == Kind::Comma) return flat ? 0 : 1;
  return doc->kind == Kind::Text ? doc->size % 16 : 0;
}

inline bool fits(std::vector<Frame> stack, int column) {
  stack.back().flat = true;
  for (int width = 0; !stack.empty() && (width = step(stack)) >= 0;) column += width;
  return column <= kColumns;
}

inline bool holds(const Input& input, bool planted = true) {
  if (!well_formed(input.doc, 8)) return true;
  Lines lines{0}, expected{0};
  print(input.doc, 0, 0, lines, planted);
  for (std::vector<Frame> stack{{&input.doc, 0, false}}; !stack.empty();) {
    Frame& top = stack.back();
    if (top.doc->kind == Kind::Group && !top.flat) top.flat = fits(stack, expected.back());
    const int indent = top.indent, width = step(stack);
    if (width < 0)
      expected.push_back(indent);
    else
      expected.back() += width;
  }
  return lines == expected;
}

}  // namespace subjects::pretty_printer
