// Text as a derivation from a grammar. A sentence is a record of one part, and the shapes within it are
// syntax:
//
//   kind         its text
//   enumeration  one byte
//   integer      one character, in UTF-8
//   bytes        themselves
//   record       that of each part; or with no parts, the constant in its `alphabet`
//   sequence     that of each item
//   choice       that of its item. The first alternative has the simplest text.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "base/text.hpp"
#include "tree/nodes.hpp"
#include "tree/shape.hpp"

namespace coppice::detail {

// `Part` is a Shape or a Spec.
template <class Part>
void append_text(std::string& text, const Node& node, const Part& part) {
  switch (part.kind) {
    case Kind::enumeration: text += static_cast<char>(node.bits); break;
    case Kind::integer: append_utf8(text, static_cast<char32_t>(node.bits)); break;
    case Kind::bytes: text += bytes_of(node); break;
    case Kind::choice: append_text(text, *node.items, *part.parts[node.count]); break;
    default:
      if (part.parts.empty()) text += part.alphabet;
      for (std::size_t i = 0; i < node.count; ++i)
        append_text(text, node.items[i], *part.parts[part.kind == Kind::record ? i : 0]);
  }
}

std::string text_of(const Node& node, const Shape& shape);
std::size_t text_length(const Node& node, const Shape& shape);

// The shape of any text, for editing a sentence as bytes.
const Shape& any_text();

// The least run of `before` that has to be replaced, and by what.
struct Difference {
  std::size_t start;
  std::size_t end;
  std::string_view inserted;
};
Difference difference(std::string_view before, std::string_view after);

// The sentence with another text. Only a subtree around the difference is parsed again, which may hold up to
// `reach` bytes besides. Nothing if no such subtree derives it.
std::optional<Node> with_text(const Node& sentence, const Shape& shape, std::string_view text,
                              std::size_t reach);

// Fills in what the parser needs to know of the syntax among these shapes, from their simplest trees.
void find_first_bytes(std::span<const std::unique_ptr<Shape>> shapes);

}  // namespace coppice::detail
