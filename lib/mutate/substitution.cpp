#include "mutate/substitution.hpp"

#include <algorithm>

#include "mutate/runs.hpp"
#include "tree/scalars.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_pairs = 192;
constexpr std::size_t max_dictionary_entries = 1024;
constexpr int pairs_to_a_call = 16;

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
    if (const std::uint64_t rating = rate_(node, shape);
        rating > 0 && random_.below(total_ += rating) < rating) {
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
    if (shape.kind == Kind::choice) return node.count == from_ && to_ < shape.parts.size() ? 4 : 0;
    if (shape.kind != Kind::bytes && shape.kind != Kind::sequence) return 0;
    return (length_for(node, shape) ? 16 : 0) +
           (shape.kind == Kind::bytes && spelling_in(node) != nullptr ? 16 : 0);
  }

  std::optional<Node> change(const Node& node, const Shape& shape) const {
    Random& random = context_.random;
    if (is_scalar(shape)) return scalar_node(scalar_for(node, shape).value_or(node.bits));
    if (shape.kind == Kind::choice) return choice_node(to_, context_.fresh(*shape.parts[to_]));
    const Spelling* spelling = shape.kind == Kind::bytes ? spelling_in(node) : nullptr;
    const std::optional<std::uint64_t> length = length_for(node, shape);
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

std::optional<Node> substitute_number(std::uint64_t from, std::uint64_t to, unsigned width,
                                      const MutationContext& context) {
  const NumberSubstitution substitution(from, to, width, context);
  return NodeSearch(
             context.random,
             [&](const Node& node, const Shape& shape) { return substitution.rate(node, shape); },
             [&](const Node& node, const Shape& shape) { return substitution.change(node, shape); })
      .run(context.root, context.root_shape);
}

// An operand that is in no node may still rise and fall with one, as a sum does.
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

template <class T>
void learn(std::vector<T>& entries, const T& entry, Random& random) {
  if (std::ranges::find(entries, entry) != entries.end()) return;
  if (entries.size() < max_dictionary_entries) {
    entries.push_back(entry);
  } else {
    entries[random.below(entries.size())] = entry;
  }
}

}  // namespace

std::optional<Node> equalise(const NumberPair& pair, const MutationContext& context) {
  const auto [from, to] =
      context.random.one_in(2) ? std::pair(pair.left, pair.right) : std::pair(pair.right, pair.left);
  const std::optional<Node> edited = substitute_number(from, to, pair.width, context);
  return edited ? edited : substitute_number(to, from, pair.width, context);
}

Substitutions::Substitutions(const std::function<bool(std::uint32_t)>& was_equal, Dictionary& dictionary,
                             Random& random) {
  for (const BytePair& pair : comparisons.byte_strings()) {
    for (const bool right : {false, true}) {
      const ByteOperand& operand = right ? pair.right : pair.left;
      if (operand.is_literal) {
        learn(dictionary.words, std::string(operand.text()), random);
      } else {
        pairs_.push_back({texts_.size(), right ? 1U : 0U, 0});
      }
    }
    texts_.push_back(pair);
  }
  std::vector<Pair> later;
  const std::span<const NumberPair> numbers = comparisons.numbers();
  for (auto pair = numbers.rbegin(); pair != numbers.rend(); ++pair) {
    if (pair->left_is_constant && pair->left > 1) learn(dictionary.numbers, pair->left, random);
    // Small constants of wider types are mostly counts and tags.
    if (pair->left_is_constant && pair->left < 256 && (pair->width == 1 || pair->left > 8))
      learn(dictionary.letters, static_cast<std::uint8_t>(pair->left), random);
    const bool never_equal = !was_equal(pair->slot);
    std::vector<Pair>& list = never_equal ? pairs_ : later;
    list.push_back({pair->right, pair->left, pair->width, never_equal});
    if (!pair->left_is_constant) list.push_back({pair->left, pair->right, pair->width, never_equal});
  }
  // The latest comparisons come first. If there are too many, the rest are sampled.
  pairs_.insert(pairs_.end(), later.begin(), later.end());
  for (std::size_t i = max_pairs / 4; i < max_pairs && pairs_.size() > max_pairs; ++i) {
    std::swap(pairs_[i], pairs_[i + random.below(pairs_.size() - i)]);
  }
  pairs_.resize(std::min(pairs_.size(), max_pairs));
  pairs_.shrink_to_fit();
}

std::optional<Node> Substitutions::apply(const Pair& pair, std::uint64_t nudge,
                                         const MutationContext& context) const {
  if (pair.width != 0)
    return substitute_number(pair.from, extend(pair.to + nudge, 8U * pair.width, false), pair.width, context);
  const BytePair& texts = texts_[pair.from];
  return pair.to == 1 ? substitute_text(texts.right, texts.left, context)
                      : substitute_text(texts.left, texts.right, context);
}

std::optional<Node> Substitutions::next(const MutationContext& context) {
  Random& random = context.random;
  for (int tried = 0; tried < pairs_to_a_call && !pairs_.empty(); ++tried) {
    if (next_ >= pairs_.size()) {
      next_ = 0;
      ++rounds_;
    }
    const Pair& pair = pairs_[next_];
    // An ordering is passed by a neighbour of the operand.
    const std::uint64_t nudge = rounds_ > 0 && random.one_in(2) ? (random.one_in(2) ? 1 : UINT64_MAX) : 0;
    std::optional<Node> edited = apply(pair, nudge, context);
    if (pair.never_equal && (!edited || (rounds_ > 0 && random.one_in(4)))) {
      edited = shift_some_number(extend(pair.to + nudge - pair.from, 8U * pair.width, true), context);
    }
    if (edited || rounds_ > 0) {
      ++next_;
      return edited;
    }
    pairs_.erase(pairs_.begin() + static_cast<std::ptrdiff_t>(next_));
  }
  return std::nullopt;
}

void Substitutions::shuffle(Random& random) {
  for (std::size_t left = pairs_.size(); left > 1; --left)
    std::swap(pairs_[left - 1], pairs_[random.below(left)]);
}

Node Substitutions::several(MutationContext context) const {
  const std::size_t first = context.random.below(pairs_.size());
  const std::size_t count = std::min<std::size_t>(2 + context.random.skewed(10), pairs_.size());
  for (std::size_t i = first; i < first + count; ++i)
    context.root = apply(pairs_[i % pairs_.size()], 0, context).value_or(context.root);
  return context.root;
}

}  // namespace coppice::detail
