// C and C++ source without its comments and layout. Nothing is preprocessed, and any text is accepted.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "runner/source/position.hpp"

namespace coppice::detail {

struct Token {
  std::string_view text;
  Position at;

  bool is_word() const;  // A name, a keyword or a number.
  bool is_any(std::initializer_list<std::string_view> texts) const;
};

using Tokens = std::span<const Token>;

struct TokenizedSource {
  std::vector<Token> code;

  // Where the alternatives of an #if leave brackets open, only the first is in `code`. The others follow
  // their directives here.
  std::vector<std::vector<Token>> directives;
};

TokenizedSource tokenize(std::string_view text);  // The tokens are views of `text`.

// On one line, with the same spaces however they were written.
std::string spelled(Tokens tokens);

}  // namespace coppice::detail
