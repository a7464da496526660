// Mutations within packed bytes.
#include "mutate/mutation.hpp"
#include "mutate/runs.hpp"

namespace coppice::detail {

std::optional<Node> edit_byte(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  if (node.count == 0) return std::nullopt;
  const std::size_t at = random.below(node.count);
  std::uint64_t byte = node.bytes[at];
  switch (random.below(6)) {
    case 0: byte ^= 1U << random.below(8); break;
    case 1: byte += random.one_in(2) ? 1 + random.skewed(15) : -(1 + random.skewed(15)); break;
    case 2: byte = node.bytes[random.below(node.count)]; break;
    case 3: byte = random.next(); break;
    case 4: byte = random_letter(shape, random, context.habits); break;
    default: byte = random_byte(shape, random);
  }
  return replace_run(node, shape, at, 1, integer_bytes(byte, 1, false));
}

// Takes some bytes for a length, an offset or a count, in binary or in decimal.
std::optional<Node> edit_integer_in_bytes(const MutationContext& context, const Node& node,
                                          const Shape& shape) {
  Random& random = context.random;
  const std::size_t width = std::size_t{1} << random.below(4);
  const std::size_t at = random.up_to(node.count);
  const std::size_t present = std::min(width, node.count - at);
  const bool big_endian = random.one_in(2);
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < present; ++i)
    value = value << 8 | node.bytes[at + (big_endian ? i : present - 1 - i)];
  switch (random.below(4)) {
    case 0: value += random.one_in(2) ? 1 + random.skewed(15) : -(1 + random.skewed(15)); break;
    case 1: value = node.count - at - (random.one_in(2) ? present : random.skewed(8)); break;
    case 2: value = random.skewed(node.count); break;
    default:
      value = (random.one_in(4) ? 0 : std::uint64_t{1} << (8 * width - 1 - random.skewed(8 * width - 1))) +
              random.below(3) - 1;
  }
  if (!random.one_in(shape.style == Style::plain ? 8 : 2))
    return replace_run(node, shape, at, present, integer_bytes(value, width, big_endian));
  const std::size_t digits =
      std::min(bytes_of(node).substr(at).find_first_not_of("0123456789"), node.count - at);
  const std::string text =
      random.one_in(4) ? std::to_string(static_cast<std::int64_t>(-value)) : std::to_string(value);
  return replace_run(node, shape, at, digits, bytes_node(text));
}

std::optional<Node> insert_word(const MutationContext& context, const Node& node, const Shape& shape) {
  // Seldom: taken as often as the other words, they cost small programs a fifth of their speed to a bug.
  if (context.random.one_in(3)) {
    if (const std::optional<Node> edited = insert_literal(context, node, shape)) return edited;
  }
  if (context.dictionary.words.empty()) return std::nullopt;
  std::string text = context.dictionary.pick_word(context.random);
  if (context.random.one_in(4)) text.insert(text.begin(), ' ');
  if (context.random.one_in(4)) text += ' ';
  const Node word = bytes_node(text);
  if (context.random.one_in(node.count <= 16 ? 2 : 16)) return replace_run(node, shape, 0, node.count, word);
  return put_run(node, shape, word, context.random);
}

}  // namespace coppice::detail
