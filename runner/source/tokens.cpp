#include "runner/source/tokens.hpp"

#include <algorithm>
#include <optional>

namespace coppice::detail {
namespace {

bool is_decimal_digit(char letter) { return letter >= '0' && letter <= '9'; }

bool is_word_letter(char letter) {
  return ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || is_decimal_digit(letter) || letter == '_' ||
         letter == '$' || static_cast<unsigned char>(letter) >= 0x80;
}

// `>>` is two tokens, since it may also be written `> >`.
bool is_operator_pair(char first, char second) {
  const auto is_among = [&](std::string_view letters) { return letters.find(first) != letters.npos; };
  return second == '='     ? is_among("=!<>+-*/%&|^")
         : second == first ? is_among(":+-&|<#")
                           : first == '-' && second == '>';
}

class Lexer {
 public:
  explicit Lexer(std::string_view text) : text_(text) {}

  // Nothing at the end of the text.
  std::optional<Token> next() {
    begins_line_ = next_ == 0;
    if (begins_line_ && text_.starts_with("\xef\xbb\xbf")) next_ = 3;
    skip_layout();
    if (next_ >= text_.size()) return std::nullopt;
    const std::size_t begin = next_;
    const Position position{line_, static_cast<int>(begin - line_start_) + 1};
    advance_to(token_end());
    return Token{text_.substr(begin, next_ - begin), position};
  }

  bool began_line() const { return begins_line_; }

 private:
  char letter_at(std::size_t index) const { return index < text_.size() ? text_[index] : '\0'; }

  void advance_to(std::size_t end) {
    for (end = std::min(end, text_.size()); next_ < end; ++next_) {
      if (text_[next_] != '\n') continue;
      ++line_;
      line_start_ = next_ + 1;
    }
  }

  std::size_t end_of(std::string_view mark, std::size_t from) const {
    const std::size_t found = text_.find(mark, from);
    return found == text_.npos ? text_.size() : found + mark.size();
  }

  // Of a backslash and the newline that it hides, or 0.
  std::size_t splice_length(std::size_t index) const {
    if (letter_at(index) != '\\') return 0;
    return letter_at(index + 1) == '\n' ? 2 : text_.substr(index + 1).starts_with("\r\n") ? 3 : 0;
  }

  // Where `mark` or the end of the line is next met, unless a backslash hides it.
  std::size_t find_in_line(char mark, std::size_t index) const {
    while (index < text_.size() && text_[index] != mark && text_[index] != '\n')
      index += std::max<std::size_t>(splice_length(index), text_[index] == '\\' && mark != '\n' ? 2 : 1);
    return index;
  }

  void skip_layout() {
    while (next_ < text_.size()) {
      const char letter = text_[next_];
      if (static_cast<unsigned char>(letter) <= ' ') {
        begins_line_ = begins_line_ || letter == '\n';
        advance_to(next_ + 1);
      } else if (const std::size_t length = splice_length(next_)) {
        advance_to(next_ + length);
      } else if (letter == '/' && letter_at(next_ + 1) == '*') {
        advance_to(end_of("*/", next_ + 2));
      } else if (letter == '/' && letter_at(next_ + 1) == '/') {
        advance_to(find_in_line('\n', next_));
      } else {
        return;
      }
    }
  }

  std::size_t token_end() const {
    const char first = text_[next_];
    std::size_t end = next_ + 1;
    if (first == '"' || first == '\'') {
      end = find_in_line(first, end);
      return letter_at(end) == first ? end + 1 : end;
    }
    if (!is_word_letter(first)) return is_operator_pair(first, letter_at(end)) ? end + 1 : end;
    const auto separates_digits = [&] {
      return is_decimal_digit(first) && letter_at(end) == '\'' && is_word_letter(letter_at(end + 1));
    };
    while (is_word_letter(letter_at(end)) || separates_digits()) ++end;
    const Token word{text_.substr(next_, end - next_), {}};
    if (letter_at(end) != '"' || !word.is_any({"R", "LR", "uR", "UR", "u8R"})) return end;
    const std::size_t content = end_of("(", end);
    return end_of(')' + std::string(text_.substr(end + 1, content - end - 2)) + '"', content);
  }

  std::string_view text_;
  std::size_t next_ = 0;
  std::size_t line_start_ = 0;
  int line_ = 1;
  bool begins_line_ = true;
};

// Tells which alternatives of conditional code would unbalance the brackets.
class Alternatives {
 public:
  bool skips() const { return skipped_level_ != 0; }

  void take_code(const Token& token) {
    depth_ += token.is_any({"{", "("}) ? 1 : token.is_any({"}", ")"}) ? -1 : 0;
  }

  void take_directive(const Token& name) {
    if (name.text.starts_with("if")) depths_.push_back(depth_);
    if (depths_.empty()) return;
    if (name.text.starts_with("el") && !skips() && depth_ != depths_.back()) skipped_level_ = depths_.size();
    if (name.text != "endif") return;
    if (skipped_level_ == depths_.size()) skipped_level_ = 0;
    depths_.pop_back();
  }

 private:
  int depth_ = 0;
  std::vector<int> depths_;  // At each open #if.
  std::size_t skipped_level_ = 0;
};

bool ends_operand(const Token& token) {
  return token.is_word() || token.is_any({")", "]"}) || token.text.ends_with('"') ||
         token.text.ends_with('\'');
}

bool is_infix(Tokens tokens, std::size_t index) {
  const Token& token = tokens[index];
  if (token.is_any({"==", "!=", "<=", ">=", "&&", "||", "=", "?", ":", "<<", "+=", "-="})) return true;
  return token.is_any({"<", ">", "+", "-", "*", "/", "%", "&", "|", "^"}) && index > 0 &&
         index + 1 < tokens.size() && (ends_operand(tokens[index - 1]) || token.text == ">");
}

bool has_space_before(Tokens tokens, std::size_t index) {
  const Token& before = tokens[index - 1];
  const Token& token = tokens[index];
  if (token.is_any({")", "]", ",", ";"}) || (before.text == ">" && token.text == ">")) return false;
  return before.is_any({",", ";", "if", "for", "while", "switch", "case", "catch"}) ||
         (before.is_word() && token.is_word()) || is_infix(tokens, index - 1) || is_infix(tokens, index);
}

}  // namespace

bool Token::is_word() const { return !text.empty() && is_word_letter(text.front()); }

bool Token::is_any(std::initializer_list<std::string_view> texts) const {
  return std::ranges::find(texts, text) != texts.end();
}

TokenizedSource tokenize(std::string_view text) {
  TokenizedSource source;
  Alternatives alternatives;
  Lexer lexer(text);
  bool is_in_directive = false;
  while (const std::optional<Token> token = lexer.next()) {
    if (lexer.began_line() && (is_in_directive = token->text == "#")) source.directives.emplace_back();
    if (is_in_directive || alternatives.skips()) {
      source.directives.back().push_back(*token);
      if (is_in_directive && source.directives.back().size() == 2) alternatives.take_directive(*token);
    } else {
      source.code.push_back(*token);
      alternatives.take_code(*token);
    }
  }
  return source;
}

std::string spelled(Tokens tokens) {
  std::string text;
  for (std::size_t index = 0; index < tokens.size(); ++index) {
    if (index > 0 && has_space_before(tokens, index)) text += ' ';
    text += tokens[index].text;
  }
  std::ranges::replace(text, '\n', ' ');
  return text;
}

}  // namespace coppice::detail
