// Mutations of a sentence's text.
#include "mutate/mutation.hpp"
#include "tree/sentence.hpp"

namespace coppice::detail {
namespace {

// Guesses: a token or two on either side, and each try costs a parse.
constexpr std::size_t reparsed_bytes = 32;
constexpr int text_edit_tries = 2;
constexpr std::size_t replaced_tokens = 4;
constexpr std::size_t shortest_word = 3;

bool is_word_byte(std::uint8_t byte) {
  return (byte >= '0' && byte <= '9') || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '_';
}

Node with_word(const Node& text, std::string_view word, Random& random) {
  if (random.one_in(8)) return bytes_node(word);
  std::size_t start = random.up_to(text.count);
  std::size_t end = start;
  if (!random.one_in(4)) {
    while (start > 0 && is_word_byte(text.bytes[start - 1])) --start;
    while (end < text.count && is_word_byte(text.bytes[end])) ++end;
  }
  return spliced(text, start, end - start, word);
}

// A word that was written over as many bytes as it has may fit in place of more tokens, or of fewer.
std::optional<Node> with_tokens_replaced(const Node& sentence, const Shape& shape, std::string_view before,
                                         std::string_view after) {
  const auto [start, end, inserted] = difference(before, after);
  if (inserted.size() < shortest_word) return std::nullopt;
  const auto is_within_word = [&](std::size_t at) {
    return at > 0 && at < before.size() && is_word_byte(static_cast<std::uint8_t>(before[at - 1])) &&
           is_word_byte(static_cast<std::uint8_t>(before[at]));
  };
  std::size_t tries = 0;
  for (std::size_t rest = start; rest <= before.size() && tries < replaced_tokens; ++rest) {
    if (rest == end || is_within_word(rest)) continue;
    ++tries;
    const std::string text = concat(before.substr(0, start), inserted, before.substr(rest));
    if (const std::optional<Node> parsed = with_text(sentence, shape, text, reparsed_bytes)) return parsed;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Node> edited_as_text(const Node& sentence, const Shape& shape,
                                   const std::function<std::optional<Node>(const Node&)>& edit) {
  const Node text = bytes_node(text_of(sentence, shape));
  for (int tries = 0; tries < text_edit_tries; ++tries) {
    const std::optional<Node> edited = edit(text);
    if (!edited) continue;
    std::optional<Node> parsed = with_text(sentence, shape, bytes_of(*edited), reparsed_bytes);
    if (!parsed && tries == 0)
      parsed = with_tokens_replaced(sentence, shape, bytes_of(text), bytes_of(*edited));
    if (parsed) return parsed;
  }
  return std::nullopt;
}

std::optional<Node> edit_text(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  return edited_as_text(node, shape, [&](const Node& text) -> std::optional<Node> {
    if (!context.dictionary.words.empty() && random.one_in(2))
      return with_word(text, random.pick(context.dictionary.words), random);
    if (random.one_in(2)) return edit_byte(context, text, any_text());
    const std::uint64_t number = !context.dictionary.numbers.empty() && random.one_in(2)
                                     ? random.pick(context.dictionary.numbers)
                                     : std::uint64_t{1} << random.below(64);
    return with_word(text, std::to_string(number + random.below(3) - 1), random);
  });
}

}  // namespace coppice::detail
