// Reads a regular expression, in the syntax that ECMAScript, PCRE, Python and RE2 share.
#include <array>

#include "base/text.hpp"
#include "grammar/scanner.hpp"

namespace coppice::detail {
namespace {

constexpr std::string_view use_filter = "; leave it out, and check it in a gen::filter";
constexpr std::size_t max_word_boundaries = 16;  // Each can double the terms.

Characters spaces() { return {{'\t', '\r'}, {' ', ' '}}; }

// Some engines take these for spaces, so they count neither as spaces nor as anything else.
Characters separators() { return {{0x1c, 0x1f}}; }

std::optional<Characters> posix_class(std::string_view name) {
  const Characters letters{{'A', 'Z'}, {'a', 'z'}};
  const Characters digits{{'0', '9'}};
  const std::pair<std::string_view, Characters> classes[] = {
      {"alnum", letters | digits},
      {"alpha", letters},
      {"ascii", {{0, last_ascii}}},
      {"blank", only(' ') | only('\t')},
      {"cntrl", Characters{{0, 0x1f}} | only(last_ascii)},
      {"digit", digits},
      {"graph", {{'!', '~'}}},
      {"lower", {{'a', 'z'}}},
      {"print", {{' ', '~'}}},
      {"punct", Characters{{'!', '~'}} - letters - digits},
      {"space", spaces()},
      {"upper", {{'A', 'Z'}}},
      {"word", word_characters()},
      {"xdigit", {{'0', '9'}, {'A', 'F'}, {'a', 'f'}}}};
  for (const auto& [known, characters] : classes) {
    if (known == name) return characters;
  }
  return std::nullopt;
}

class PatternReader : Scanner {
 public:
  explicit PatternReader(std::string_view pattern) : Scanner(pattern) {}

  Syntax read() {
    syntax_.root = read_alternation(0).term;
    if (!at_end()) fail(at_, "this ) closes no group; write \\) for the character");
    syntax_.is_unicode = names_unicode_ || !names_bytes_;
    return std::move(syntax_);
  }

 private:
  struct Flags {
    bool ignores_case = false;
    bool dot_is_anything = false;
    bool is_unicode = false;
    bool skips_spaces = false;
  };

  // A term, and where it has an assertion that holds only if no text comes before it, or after it.
  struct Piece {
    TermId term;
    std::optional<std::size_t> needs_start{};
    std::optional<std::size_t> needs_end{};
    bool has_text = true;
  };

  Piece read_alternation(std::size_t depth) {
    if (depth > max_nesting) fail(at_, "the groups are nested too deeply");
    Piece whole{.term = 0, .has_text = false};
    std::vector<TermId> parts;
    do {
      const Piece part = read_concatenation(depth);
      parts.push_back(part.term);
      absorb(whole, part);
    } while (take("|"));
    whole.term = syntax_.alternation(parts);
    return whole;
  }

  Piece read_concatenation(std::size_t depth) {
    Piece whole{.term = 0, .has_text = false};
    std::vector<TermId> segments;  // Between word boundaries.
    std::vector<TermId> parts;
    std::optional<std::size_t> boundary;
    while (skip_spaces(), !at_end() && !sees_one_of("|)")) {
      if (take("\\b")) {
        boundary = at_ - 2;
        if (segments.size() == max_word_boundaries) fail(*boundary, "there are too many word boundaries");
        if (segments.empty() || !parts.empty())
          segments.push_back(syntax_.concatenation(std::exchange(parts, {})));
        continue;
      }
      const Piece part = read_repetition(depth);
      if (part.needs_start && whole.has_text) fail_assertion(*part.needs_start);
      if (whole.needs_end && part.has_text) fail_assertion(*whole.needs_end);
      parts.push_back(part.term);
      absorb(whole, part);
    }
    segments.push_back(syntax_.concatenation(parts));
    whole.term = boundary ? with_word_boundaries(syntax_, segments) : segments[0];
    if (boundary) whole.needs_start = whole.needs_end = boundary;
    return whole;
  }

  static void absorb(Piece& whole, const Piece& part) {
    if (part.needs_start) whole.needs_start = part.needs_start;
    if (part.needs_end) whole.needs_end = part.needs_end;
    whole.has_text = whole.has_text || part.has_text;
  }

  [[noreturn]] void fail_assertion(std::size_t offset) const {
    if (text_.substr(offset, 2) == "\\b")
      fail(offset, "\\b must stand outside groups that have text around them");
    fail(offset, "an anchor must stand at the start or the end, since the whole text is matched");
  }

  Piece read_repetition(std::size_t depth) {
    Piece piece = read_atom(depth);
    skip_spaces();
    const std::size_t start = at_;
    const std::optional<std::array<std::uint64_t, 2>> counts = take_quantifier();
    if (!counts) return piece;
    const auto [low, high] = *counts;
    require_repeats(start, low, high);
    if (sees("+")) fail(at_, "a possessive quantifier is not supported; remove the +");
    take("?");
    if (high > 1 && (piece.needs_start || piece.needs_end))
      fail_assertion(piece.needs_start ? *piece.needs_start : *piece.needs_end);
    piece.term = syntax_.repetition(piece.term, low, high);
    return piece;
  }

  std::optional<std::array<std::uint64_t, 2>> take_quantifier() {
    if (take("*")) return {{0, unbounded_length}};
    if (take("+")) return {{1, unbounded_length}};
    if (take("?")) return {{0, 1}};
    const std::size_t start = at_;
    if (!take("{")) return std::nullopt;
    const std::optional<std::uint64_t> low = take_number(10);
    const bool is_range = take(",");
    const std::optional<std::uint64_t> high = is_range ? take_number(10) : low;
    if (low && take("}")) return {{*low, high.value_or(unbounded_length)}};
    if (low || high) fail(start, "expected {n}, {n,} or {n,m}; write \\{ for the character");
    at_ = start;
    return std::nullopt;
  }

  Piece read_atom(std::size_t depth) {
    const std::size_t start = at_;
    if (take("^") || take("\\A")) return {syntax_.concatenation({}), start, {}, false};
    if (take("$") || take("\\z") || take("\\Z")) return {syntax_.concatenation({}), {}, start, false};
    if (take("(")) return read_group(start, depth);
    if (take_quantifier()) fail(start, "there is nothing here to repeat; put \\ before it for the character");
    if (take("[")) return {syntax_.character(read_class(start))};
    if (take("."))
      return {syntax_.character(all_but(flags_.dot_is_anything ? Characters() : only('\n') | only('\r')))};
    if (const std::optional<Characters> characters = take_class_escape(false))
      return {syntax_.character(*characters)};
    return {syntax_.character(in_any_case(only(read_character())))};
  }

  Piece read_group(std::size_t start, std::size_t depth) {
    const Flags outer = flags_;
    if (sees("?=") || sees("?!") || sees("?<=") || sees("?<!"))
      fail(start, concat("a look-around is not supported", use_filter));
    if (sees("?P=")) fail(start, "a back-reference is not supported; join the parts with gen::map");
    if (take("?<") || take("?P<")) {
      at_ = text_.find('>', at_) + 1;
      if (at_ == 0) fail(start, "this group's name has no >");
    } else if (take("?")) {
      read_flags();
      if (take(")")) return {.term = syntax_.concatenation({}), .has_text = false};
      if (!take(":")) fail(at_, "expected one of the flags i, s, u, x or m, and then : or )");
    }
    const Piece group = read_alternation(depth + 1);
    if (!take(")")) fail(start, "this group has no )");
    flags_ = outer;
    return group;
  }

  void read_flags() {
    for (bool on = true; sees_one_of("isuxm-"); ++at_) {
      if (sees("-")) on = false;
      if (sees("i")) flags_.ignores_case = on;
      if (sees("s")) flags_.dot_is_anything = on;
      if (sees("u")) flags_.is_unicode = on;
      if (sees("x")) flags_.skips_spaces = on;
    }
    names_unicode_ = names_unicode_ || flags_.is_unicode;
  }

  void skip_spaces() {
    while (flags_.skips_spaces && sees_one_of(" \t\r\n#"))
      at_ = sees("#") ? std::min(text_.find('\n', at_), text_.size()) : at_ + 1;
  }

  Characters read_class(std::size_t start) {
    const bool is_negated = take("^");
    Characters characters;
    do {
      if (at_end()) fail(start, "this class has no ]");
      characters = characters | read_class_item(is_negated);
    } while (!take("]"));
    if (is_negated) return all_but(in_any_case(characters));
    const std::string_view spelling = text_.substr(start, at_ - start);
    const bool is_everything = spelling == "[\\s\\S]" || spelling == "[\\S\\s]";
    return is_everything ? all_but({}) : in_any_case(characters);
  }

  Characters read_class_item(bool is_negated) {
    const std::size_t start = at_;
    if (const std::size_t end = text_.find(":]", at_ + 2); sees("[:") && end != std::string_view::npos) {
      const std::optional<Characters> named = posix_class(text_.substr(at_ + 2, end - at_ - 2));
      if (!named) fail(start, "there is no class of this name");
      at_ = end + 2;
      return *named;
    }
    if (const std::optional<Characters> characters = take_class_escape(is_negated)) return *characters;
    const char32_t first = take("\\b") ? '\b' : read_character();
    if (at_ + 1 >= text_.size() || !sees("-") || sees("-]")) return only(first);
    ++at_;
    if (const std::optional<Characters> characters = take_class_escape(is_negated))
      return only(first) | only('-') | *characters;
    const char32_t last = read_character();
    if (last < first) fail(start, "this range runs backwards");
    return {{first, last}};
  }

  std::optional<Characters> take_class_escape(bool is_negated) {
    const Characters digits{{'0', '9'}};
    // Whether other alphabets have digits, words and spaces differs among engines.
    const Characters ascii{{0, last_ascii}};
    const Characters beyond = is_negated ? Characters{{last_ascii + 1, last_code_point}} : Characters();
    if (take("\\d")) return digits | beyond;
    if (take("\\D")) return (ascii - digits) | beyond;
    if (take("\\w")) return word_characters() | beyond;
    if (take("\\W")) return (ascii - word_characters()) | beyond;
    if (take("\\s")) return is_negated ? spaces() | separators() | beyond : spaces();
    if (take("\\S")) return is_negated ? (ascii - spaces()) | beyond : ascii - spaces() - separators();
    return std::nullopt;
  }

  char32_t read_character() {
    if (take("\\")) return read_escape(at_ - 1);
    const std::size_t length = utf8_sequence_length(text_.substr(at_));
    const char32_t code =
        length > 1 ? first_code_point(text_.substr(at_)) : static_cast<std::uint8_t>(text_[at_]);
    at_ += std::max<std::size_t>(length, 1);
    names_unicode_ = names_unicode_ || length > 1;
    names_bytes_ = names_bytes_ || length == 0;
    return code;
  }

  char32_t read_escape(std::size_t start) {
    constexpr std::string_view letters = "nrtfvae";
    constexpr std::string_view controls = "\n\r\t\f\v\a\x1b";
    if (at_end()) fail(start, "the pattern ends in \\");
    if (sees_one_of(letters)) return static_cast<char32_t>(controls[letters.find(text_[at_++])]);
    if (sees("0")) return static_cast<char32_t>(*take_number(8, 3));
    if (sees_one_of("xu")) return read_code(start);
    if (sees_one_of("123456789k"))
      fail(start, "a back-reference is not supported; join the parts with gen::map");
    if (sees_one_of("pP"))
      fail(start, "Unicode properties are not supported; list the ranges, as in [\\u0391-\\u03c9]");
    if (sees("B")) fail(start, concat("\\B is not supported", use_filter));
    const auto letter = static_cast<std::uint8_t>(text_[at_]);
    if (letter != '_' && !(word_characters() & only(letter)).empty()) fail(start, "this escape is unknown");
    return take("\\") ? '\\' : read_character();
  }

  char32_t read_code(std::size_t start) {
    const std::size_t digits = text_[at_++] == 'x' ? 2 : 4;
    const bool is_braced = take("{");
    const std::optional<std::uint64_t> code = take_number(16, is_braced ? SIZE_MAX : digits);
    if (!code || (is_braced ? !take("}") : at_ != start + 2 + digits))
      fail(start, "expected \\xNN, \\uNNNN or \\x{N}, in hexadecimal");
    if (*code > last_code_point) fail(start, "no character has this code");
    if (*code > last_ascii) (is_braced || digits == 4 ? names_unicode_ : names_bytes_) = true;
    return static_cast<char32_t>(*code);
  }

  Characters in_any_case(const Characters& characters) const {
    return flags_.ignores_case ? characters.in_either_case() : characters;
  }

  // Engines that read bytes and those that read characters agree only within ASCII.
  Characters all_but(const Characters& characters) const {
    const Characters ascii = Characters{{0, last_ascii}} - characters;
    return flags_.is_unicode || ascii.empty() ? Characters{{0, last_code_point}} - characters : ascii;
  }

  Syntax syntax_;
  Flags flags_;
  bool names_bytes_ = false;
  bool names_unicode_ = false;
};

}  // namespace

Syntax read_pattern(std::string_view pattern) { return PatternReader(pattern).read(); }

}  // namespace coppice::detail
