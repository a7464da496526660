#include "mutate/operand_edits.hpp"

#include <algorithm>

#include "mutate/runs.hpp"
#include "tree/scalars.hpp"
#include "tree/sentence.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint64_t sentence_rating = 2;  // A guess: as text, against each of its terminals.

// Changes one of the nodes that `rate` gives the best rating above zero, or sometimes a lesser one.
template <class Rate, class Change>
class NodeSearch {
 public:
  NodeSearch(Random& random, Rate rate, Change change) : random_(random), rate_(rate), change_(change) {}

  std::optional<Node> run(const Node& root, const Shape& shape) {
    visit(root, shape);
    return total_ == 0 ? std::nullopt : rebuild(root, shape, 0);
  }

 private:
  void visit(const Node& node, const Shape& shape) {
    if (node.form == Form::held) return;
    // An operand may span several terminals, so a sentence is also rated as text.
    const std::uint64_t rating = shape.style == Style::sentence
                                     ? sentence_rating * rate_(bytes_node(text_of(node, shape)), any_text())
                                     : rate_(node, shape);
    if (rating > 0 && random_.below(total_ += rating) < rating) {
      chosen_ = path_;
      chosen_depth_ = depth_;
    }
    if (children(node).empty() || depth_ == path_.size()) return;
    for (std::uint32_t i = 0; i < children(node).size(); ++i) {
      const Shape* part = child_shape(shape, node, i);
      if (part == nullptr) continue;
      path_[depth_++] = i;
      visit(node.items[i], *part);
      --depth_;
    }
  }

  std::optional<Node> rebuild(const Node& node, const Shape& shape, std::size_t depth) {
    if (depth == chosen_depth_ && shape.style == Style::sentence)
      return edited_as_text(node, shape, [&](const Node& text) { return change_(text, any_text()); });
    if (depth == chosen_depth_) return change_(node, shape);
    const std::uint32_t index = chosen_[depth];
    const std::optional<Node> child = rebuild(node.items[index], *child_shape(shape, node, index), depth + 1);
    if (!child) return std::nullopt;
    return with_child(node, index, *child);
  }

  Random& random_;
  Rate rate_;
  Change change_;
  std::uint64_t total_ = 0;
  std::array<std::uint32_t, 48> path_{};
  std::array<std::uint32_t, 48> chosen_{};
  std::size_t depth_ = 0;
  std::size_t chosen_depth_ = 0;
};

// Where `sought` occurs in `text`, looking from a random place.
std::size_t find_from_anywhere(std::string_view text, std::string_view sought, Random& random) {
  const std::size_t at = text.find(sought, random.below(text.size()));
  return at != std::string_view::npos ? at : text.find(sought);
}

class NumberSubstitution {
 public:
  NumberSubstitution(std::uint64_t from, std::uint64_t to, unsigned width, const MutationContext& context)
      : context_(context), from_(from), to_(to), bits_(8 * width) {
    const std::size_t count = std::min<std::size_t>(width, bytes_needed(std::max(from, to)));
    for (const bool big_endian : {false, true}) {
      spellings_[big_endian ? 1 : 0] = {integer_bytes(from, count, big_endian),
                                        integer_bytes(to, count, big_endian)};
    }
    spellings_[2] = {bytes_node(std::to_string(from)), bytes_node(std::to_string(to))};
  }

  std::uint64_t rate(const Node& node, const Shape& shape) const {
    if (is_scalar(shape)) {
      const std::optional<std::uint64_t> bits = scalar_for(node, shape);
      return !bits ? 0 : is_whole_match(node, shape) ? 16 : 1;
    }
    if (shape.kind == Kind::choice)
      return node.count == from_ && to_ < shape.parts.size() && shape.style != Style::syntax ? 4 : 0;
    if (shape.kind != Kind::bytes && shape.kind != Kind::sequence) return 0;
    return (length_for(node, shape) ? 16 : 0) + (shape.kind != Kind::bytes      ? 0
                                                 : spelling_in(node) != nullptr ? 16
                                                 : may_be_past_end()            ? 2
                                                                                : 0);
  }

  std::optional<Node> change(const Node& node, const Shape& shape) const {
    Random& random = context_.random;
    if (is_scalar(shape)) return scalar_node(scalar_for(node, shape).value_or(node.bits));
    if (shape.kind == Kind::choice) return choice_node(to_, context_.fresh(*shape.parts[to_]));
    const Spelling* spelling = shape.kind == Kind::bytes ? spelling_in(node) : nullptr;
    const std::optional<std::uint64_t> length = length_for(node, shape);
    if (shape.kind == Kind::bytes && may_be_past_end() &&
        ((spelling == nullptr && !length) || random.one_in(3))) {
      if (const std::optional<Node> edited = extended(node, shape)) return edited;
    }
    if (length && (spelling == nullptr || !random.one_in(4))) return resized(node, shape, *length, random);
    if (spelling == nullptr) return std::nullopt;
    const std::size_t at = find_from_anywhere(bytes_of(node), bytes_of(spelling->from), random);
    // A parser that wanted another byte here may want it first.
    return replace_run(node, shape, at,
                       spelling->from.count == 1 && random.one_in(4) ? 0 : spelling->from.count,
                       spelling->to);
  }

 private:
  struct Spelling {
    Node from;
    Node to;
  };

  bool is_whole_match(const Node& node, const Shape& shape) const {
    return extend(node.bits, bits_, false) == from_ ||
           (shape.width < bits_ && extend(node.bits, shape.width, false) == from_);
  }

  // The operand is the node itself, or a field of its bits such as `x & 0xff` or `x >> 16`.
  std::optional<std::uint64_t> scalar_for(const Node& node, const Shape& shape) const {
    const bool is_signed = shape.is_signed && shape.kind != Kind::floating;
    if (is_whole_match(node, shape)) {
      const std::uint64_t upper = bits_ < shape.width && node.bits != extend(from_, bits_, is_signed)
                                      ? node.bits >> bits_ << bits_
                                      : 0;
      const std::uint64_t bits =
          extend(upper != 0 ? upper | to_ : extend(to_, bits_, is_signed), shape.width, is_signed);
      return bits != node.bits && admits_scalar(shape, bits) ? std::optional(bits) : std::nullopt;
    }
    const std::uint64_t field = std::bit_width(from_ | to_);
    if (shape.kind == Kind::enumeration || field == 0 || field >= shape.width) return std::nullopt;
    for (unsigned shift = 0; shift + field <= shape.width && (shift == 0 || field >= 8); shift += 4) {
      if (extend(node.bits >> shift, static_cast<unsigned>(field), false) != from_) continue;
      const std::uint64_t bits = extend(node.bits ^ (from_ ^ to_) << shift, shape.width, is_signed);
      if (admits_scalar(shape, bits)) return bits;
    }
    return std::nullopt;
  }

  // The operand is a length, in elements or in bytes.
  std::optional<std::uint64_t> length_for(const Node& node, const Shape& shape) const {
    std::uint64_t scale = 1;
    if (from_ != node.count) {
      if (shape.kind == Kind::bytes || node.count == 0 || from_ > 256 * std::uint64_t{node.count} ||
          from_ % node.count != 0)
        return std::nullopt;
      scale = from_ / node.count;
      if (scale == 0 || (scale != 2 && scale % 4 != 0)) return std::nullopt;
    }
    const std::uint64_t length = to_ / scale + (to_ % scale != 0 && to_ > from_ ? 1 : 0);
    return length != node.count && length < 1 << 16 && in_range(shape, length) && !is_step(shape)
               ? std::optional(length)
               : std::nullopt;
  }

  // A reader that has run out of input, or has met a string's terminator, goes on with zeros or with -1.
  bool may_be_past_end() const {
    return from_ == extend(UINT64_MAX, bits_, false) || bytes_of(spellings_[0].from).ends_with('\0') ||
           bytes_of(spellings_[1].from).ends_with('\0');
  }

  std::optional<Node> extended(const Node& node, const Shape& shape) const {
    if (from_ == extend(UINT64_MAX, bits_, false))
      return replace_run(node, shape, node.count, 0, integer_bytes(to_, bytes_needed(to_), false));
    const std::size_t first = context_.random.below(2);
    for (const std::size_t order : {first, 1 - first}) {
      const std::string_view from = bytes_of(spellings_[order].from);
      const std::string_view present = from.substr(0, from.find_last_not_of('\0') + 1);
      if (present.size() < from.size() && bytes_of(node).ends_with(present))
        return replace_run(node, shape, node.count - present.size(), present.size(), spellings_[order].to);
    }
    return std::nullopt;
  }

  const Spelling* spelling_in(const Node& node) const {
    for (const Spelling& spelling : spellings_) {
      if (bytes_of(node).find(bytes_of(spelling.from)) != std::string_view::npos) return &spelling;
    }
    return nullptr;
  }

  const MutationContext& context_;
  std::uint64_t from_;
  std::uint64_t to_;
  unsigned bits_;
  std::array<Spelling, 3> spellings_{};
};

}  // namespace

std::optional<Node> substitute_number(std::uint64_t from, std::uint64_t to, unsigned width,
                                      const MutationContext& context) {
  const NumberSubstitution substitution(from, to, width, context);
  return NodeSearch(
             context.random,
             [&](const Node& node, const Shape& shape) { return substitution.rate(node, shape); },
             [&](const Node& node, const Shape& shape) { return substitution.change(node, shape); })
      .run(context.root, context.root_shape);
}

std::optional<Node> shift_some_number(std::uint64_t gap, const MutationContext& context) {
  Random& random = context.random;
  constexpr std::int64_t slopes[] = {1, 1, 1, -1, -1, 2, 3, 4, 8, 10};
  const auto shift =
      static_cast<std::uint64_t>(std::max(static_cast<std::int64_t>(gap), -INT64_MAX) / random.pick(slopes));
  const auto rate = [&](const Node& node, const Shape& shape) -> std::uint64_t {
    if (shape.kind == Kind::bytes) return shift + 255 < 511 ? std::min<std::uint64_t>(node.count, 8) : 0;
    return shape.kind == Kind::integer &&
                   in_range(shape, extend(node.bits + shift, shape.width, shape.is_signed))
               ? 1
               : 0;
  };
  const auto change = [&](const Node& node, const Shape& shape) -> std::optional<Node> {
    if (shape.kind == Kind::integer)
      return scalar_node(extend(node.bits + shift, shape.width, shape.is_signed));
    const std::size_t at = random.below(node.count);
    return replace_run(node, shape, at, 1, integer_bytes(node.bytes[at] + shift, 1, false));
  };
  return shift == 0 ? std::nullopt : NodeSearch(random, rate, change).run(context.root, context.root_shape);
}

std::optional<Node> complete_word(char found, char wanted, const MutationContext& context) {
  Random& random = context.random;
  const auto rate = [&](const Node& node, const Shape& shape) -> std::uint64_t {
    return shape.kind == Kind::bytes && bytes_of(node).find(found) != std::string_view::npos ? 1 : 0;
  };
  const auto change = [&](const Node& node, const Shape& shape) -> std::optional<Node> {
    const std::size_t place = find_from_anywhere(bytes_of(node), {&found, 1}, random);
    if (place == std::string_view::npos) return std::nullopt;
    std::string_view rest;
    std::uint64_t total = 0;
    for (const std::vector<std::string>* words : {&context.dictionary.words, &context.dictionary.literals}) {
      for (const std::string_view word : *words) {
        for (std::size_t at = word.find(wanted); at <= place; at = word.find(wanted, at + 1)) {
          if (!bytes_of(node).substr(0, place).ends_with(word.substr(0, at))) continue;
          const std::uint64_t rating = std::uint64_t{1} << 3 * std::min<std::size_t>(at, 4);
          if (random.below(total += rating) < rating) rest = word.substr(at);
        }
      }
    }
    if (rest.empty()) return std::nullopt;
    const std::size_t replaced =
        random.one_in(2) ? random.below(2) : std::min(rest.size(), node.count - place);
    return replace_run(node, shape, place, replaced, bytes_node(rest));
  };
  return NodeSearch(random, rate, change).run(context.root, context.root_shape);
}

std::optional<Node> substitute_text(const ByteOperand& from, const ByteOperand& to,
                                    const MutationContext& context) {
  Random& random = context.random;
  const std::string_view sought = from.text().substr(0, from.compared);
  const auto rate = [&](const Node& node, const Shape& shape) -> std::uint64_t {
    if (shape.kind != Kind::bytes || bytes_of(node).find(sought) == std::string_view::npos) return 0;
    return bytes_of(node).starts_with(sought) ? 4 : 1;
  };
  const auto change = [&](const Node& node, const Shape& shape) {
    const Node text = bytes_node(to.text());
    // A parser that looked for a word here may take it as an optional one, before what it found.
    if (random.one_in(3)) {
      const std::size_t at = find_from_anywhere(bytes_of(node), sought, random);
      std::string word(to.text());
      if (!random.one_in(3)) word += at > 0 && random.one_in(2) ? bytes_of(node)[at - 1] : ' ';
      return replace_run(node, shape, at, 0, bytes_node(word));
    }
    // Only as much is compared as the shorter string has, so the whole node may be the operand.
    if (bytes_of(node).starts_with(sought) && node.count <= 32 && !random.one_in(3))
      return replace_run(node, shape, 0, node.count, text);
    return replace_run(node, shape, find_from_anywhere(bytes_of(node), sought, random), sought.size(), text);
  };
  return NodeSearch(random, rate, change).run(context.root, context.root_shape);
}

}  // namespace coppice::detail
