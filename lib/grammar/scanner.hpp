// A position in the text of a pattern or a grammar.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "grammar/syntax.hpp"

namespace coppice::detail {

class Scanner {
 protected:
  explicit Scanner(std::string_view text) : text_(text) {}

  bool at_end() const { return at_ == text_.size(); }
  bool sees(std::string_view start) const { return text_.substr(at_).starts_with(start); }
  bool sees_one_of(std::string_view letters) const {
    return !at_end() && letters.find(text_[at_]) != std::string_view::npos;
  }
  bool take(std::string_view start) {
    const bool seen = sees(start);
    at_ += seen ? start.size() : 0;
    return seen;
  }

  // Nothing if there is no digit. A number too large for any use saturates.
  std::optional<std::uint64_t> take_number(unsigned base, std::size_t most_digits = SIZE_MAX) {
    std::optional<std::uint64_t> number;
    for (; most_digits > 0 && !at_end(); --most_digits, ++at_) {
      const char letter =
          text_[at_] >= 'A' && text_[at_] <= 'F' ? static_cast<char>(text_[at_] | 0x20) : text_[at_];
      const std::size_t digit = std::string_view("0123456789abcdef").find(letter);
      if (digit >= base) break;
      number = std::min<std::uint64_t>(number.value_or(0) * base + digit, unbounded_length - 1);
    }
    return number;
  }

  static void require_repeats(std::size_t offset, std::uint64_t low, std::uint64_t high) {
    if (low > high) fail(offset, "the least count of this repetition is above the greatest");
    if (low > max_repeats) fail(offset, "a repetition can ask for at most 1,000,000");
  }

  [[noreturn]] static void fail(std::size_t offset, std::string reason) {
    throw SyntaxMistake{offset, std::move(reason)};
  }

  std::string_view text_;
  std::size_t at_ = 0;
};

}  // namespace coppice::detail
