// An editor's text buffer: a persistent rope that caches lengths and line counts.
//
// Domain: 0..32 operations. Inserted text is 0..16 arbitrary bytes. Positions
// and counts are any 16-bit value and are taken modulo (the length available
// + 1). Inputs outside these sizes hold vacuously.
// Property: after every operation the rope has the same length and line count
// as a std::string edited the same way, and at the end the same text.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace subjects::rope {

struct Insert {
  std::uint16_t position;
  std::string text;
};
struct Erase {
  std::uint16_t position;
  std::uint16_t count;
};
struct Rotate {
  std::uint16_t position;
};  // Moves the text before `position` to the end.
using Op = std::variant<Insert, Erase, Rotate>;

struct Input {
  std::vector<Op> ops;
};

// CR, LF and CR LF each end one line.
inline std::size_t count_breaks(const std::string& text) {
  std::size_t breaks = 0;
  char previous = 0;
  for (char c : text) {
    breaks += c == '\r' || (c == '\n' && previous != '\r');
    previous = c;
  }
  return breaks;
}

struct Node;
using Rope = std::shared_ptr<const Node>;  // Null is the empty rope.
struct Node {
  std::size_t length, breaks;
  char first, last;
  std::string text;
  Rope left, right;
};

inline constexpr std::size_t kLeafCapacity = 16;

inline Rope leaf(const std::string& text) {
  if (text.empty()) return nullptr;
  return std::make_shared<Node>(
      Node{text.size(), count_breaks(text), text.front(), text.back(), text, {}, {}});
}

inline Rope branch(const Rope& a, const Rope& b, std::size_t breaks) {
  return std::make_shared<Node>(Node{a->length + b->length, breaks, a->first, b->last, {}, a, b});
}

inline bool fit_one_leaf(const Rope& a, const Rope& b) {
  return !a->left && !b->left && a->length + b->length <= kLeafCapacity;
}

inline Rope join(const Rope& a, const Rope& b, bool planted) {
  if (!a || !b) return a ? a : b;
  if (fit_one_leaf(a, b)) return leaf(a->text + b->text);
  const std::size_t sum = a->breaks + b->breaks;
  const std::size_t breaks = sum - (a->last == '\r' && b->first == '\n');
  if (a->left && fit_one_leaf(a->right, b)) return branch(a->left, leaf(a->right->text + b->text), breaks);
  if (b->left && fit_one_leaf(a, b->left)) return branch(leaf(a->text + b->left->text), b->right, breaks);
  if (a->left && b->left && fit_one_leaf(a->right, b->left)) {
    const Rope seam = leaf(a->right->text + b->left->text);
    return branch(join(a->left, seam, planted), b->right, planted ? sum : breaks);
  }
  return branch(a, b, breaks);
}

inline std::pair<Rope, Rope> split(const Rope& rope, std::size_t at, bool planted) {
  if (at == 0) return {nullptr, rope};
  if (at == rope->length) return {rope, nullptr};
  if (!rope->left) return {leaf(rope->text.substr(0, at)), leaf(rope->text.substr(at))};
  if (at <= rope->left->length) {
    const auto [head, tail] = split(rope->left, at, planted);
    return {head, join(tail, rope->right, planted)};
  }
  const auto [head, tail] = split(rope->right, at - rope->left->length, planted);
  return {join(rope->left, head, planted), tail};
}

inline std::string flatten(const Rope& rope) {
  if (!rope) return {};
  return rope->left ? flatten(rope->left) + flatten(rope->right) : rope->text;
}

inline bool holds(const Input& input, bool planted = true) {
  if (input.ops.size() > 32) return true;
  Rope rope;
  std::string model;
  for (const Op& op : input.ops) {
    const std::size_t at = std::visit([](const auto& o) { return o.position; }, op) % (model.size() + 1);
    const auto [head, tail] = split(rope, at, planted);
    if (const auto* insert = std::get_if<Insert>(&op)) {
      if (insert->text.size() > 16) return true;
      rope = join(join(head, leaf(insert->text), planted), tail, planted);
      model.insert(at, insert->text);
    } else if (const auto* erase = std::get_if<Erase>(&op)) {
      const std::size_t count = erase->count % (model.size() - at + 1);
      rope = join(head, split(tail, count, planted).second, planted);
      model.erase(at, count);
    } else {
      rope = join(tail, head, planted);
      model = model.substr(at) + model.substr(0, at);
    }
    if ((rope ? rope->length : 0) != model.size()) return false;
    if ((rope ? rope->breaks : 0) != count_breaks(model)) return false;
  }
  return flatten(rope) == model;
}

}  // namespace subjects::rope
