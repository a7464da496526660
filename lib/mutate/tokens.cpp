// Edits bytes as text in some language: by whole words, numbers and bracketed groups, which keeps most of it
// valid.
#include "mutate/mutation.hpp"
#include "mutate/runs.hpp"

namespace coppice::detail {
namespace {

constexpr std::string_view openers = "([{<\"'";
constexpr std::string_view closers = ")]}>\"'";

struct Phrase {
  std::size_t at = 0;
  std::size_t count = 0;
};

bool is_digit_byte(char byte) { return byte >= '0' && byte <= '9'; }

bool is_word_byte(char byte) {
  return is_digit_byte(byte) || ((byte | 0x20) >= 'a' && (byte | 0x20) <= 'z') || byte == '_' ||
         (byte & 0x80) != 0;
}

// Of the word, the group or the one mark that starts here.
std::size_t token_end(std::string_view text, std::size_t at, bool takes_groups) {
  std::size_t end = at + 1;
  if (is_word_byte(text[at])) {
    while (end < text.size() && is_word_byte(text[end])) ++end;
    return end;
  }
  const std::size_t kind = takes_groups ? openers.find(text[at]) : std::string_view::npos;
  for (int depth = 1; kind != std::string_view::npos && end < text.size(); ++end) {
    depth += text[end] == closers[kind] ? -1 : text[end] == openers[kind] ? 1 : 0;
    if (depth == 0) return end + 1;
  }
  return at + 1;
}

Phrase pick_phrase(std::string_view text, Random& random) {
  if (text.empty()) return {};
  std::size_t at = random.below(text.size());
  while (at > 0 && is_word_byte(text[at]) && is_word_byte(text[at - 1])) --at;
  const bool takes_groups = !random.one_in(4);
  std::size_t end = at;
  for (std::uint64_t left = 1 + (random.one_in(2) ? 0 : random.skewed(7)); left > 0 && end < text.size();
       --left)
    end = token_end(text, end, takes_groups);
  return {at, end - at};
}

// Near a limit of some type, or with more digits than any type holds.
std::string telling_number(Random& random) {
  std::string text = random.one_in(4) ? "-" : "";
  const std::uint64_t way = random.below(4);
  if (way == 0) return text + std::to_string(random.skewed(1023));
  if (way == 1) {
    constexpr unsigned widths[] = {7, 8, 15, 16, 31, 32, 53, 63, 64};
    return text + std::to_string((std::uint64_t{2} << (random.pick(widths) - 1)) + random.below(3) - 1);
  }
  const std::uint64_t digit = random.one_in(2) ? 10 : random.one_in(2) ? 9 : 0;
  for (std::uint64_t left = 1 + random.skewed(31); left > 0; --left)
    text += static_cast<char>('0' + (digit < 10 ? digit : random.below(10)));
  if (random.one_in(2)) text.insert(text.size() - random.below(text.size()), ".");
  if (random.one_in(3)) text += (random.one_in(2) ? "e" : "e-") + std::to_string(random.skewed(400));
  return text;
}

// Before the phrase, after it or in its place.
std::optional<Node> put_at(Phrase phrase, const Node& node, const Shape& shape, const Node& run,
                           Random& random) {
  const std::uint64_t way = random.below(4);
  return replace_run(node, shape, phrase.at + (way == 0 ? phrase.count : 0), way < 2 ? 0 : phrase.count, run);
}

// In brackets or quotes that the code knows. Neither mark alone would make a valid input.
std::optional<Node> enclosed(Phrase phrase, const Node& node, const Shape& shape,
                             const MutationContext& context) {
  const std::vector<std::uint8_t>& letters = context.dictionary.letters;
  const std::size_t kind = context.random.below(openers.size());
  if (std::ranges::find(letters, openers[kind]) == letters.end()) return std::nullopt;
  const std::string group =
      openers[kind] + std::string(bytes_of(node).substr(phrase.at, phrase.count)) + closers[kind];
  return replace_run(node, shape, phrase.at, phrase.count, bytes_node(group));
}

}  // namespace

std::optional<Node> insert_literal(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  if (context.dictionary.literals.empty()) return std::nullopt;
  const Node literal = bytes_node(random.pick(context.dictionary.literals));
  return put_at(pick_phrase(bytes_of(node), random), node, shape, literal, random);
}

std::optional<Node> edit_tokens(const MutationContext& context, const Node& node, const Shape& shape) {
  Random& random = context.random;
  const std::string_view text = bytes_of(node);
  const Phrase here = pick_phrase(text, random);
  const auto put = [&](const Node& run) { return put_at(here, node, shape, run, random); };
  const std::uint64_t way = random.below(10);
  if (way >= 8) return enclosed(random.one_in(3) ? Phrase{0, text.size()} : here, node, shape, context);
  if (way == 0) return replace_run(node, shape, here.at, here.count, run_of(node, 0, 0));
  if (way == 1 || (way == 2 && here.count > 0 && is_digit_byte(text[here.at])))
    return put(bytes_node(telling_number(random)));
  if (way <= 3 && !context.dictionary.words.empty())
    return put(bytes_node(context.dictionary.pick_word(random)));

  const std::optional<Node> other =
      find_part(random.one_in(4) ? context.root : context.donor, context.root_shape, shape, random);
  if (!other) return std::nullopt;
  const Phrase there = pick_phrase(bytes_of(*other), random);
  if (way == 4) return replace_run(*other, shape, there.at, there.count, node);
  return put(way == 5 ? *other : run_of(*other, there.at, there.count));
}

}  // namespace coppice::detail
