// Cuts a source file into what it defines. It goes by brackets and keywords, so a macro can mislead it about
// a name, but it says the same of the same tokens.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runner/source/tokens.hpp"

namespace coppice::detail {

// A function with its body, a directive, or any other statement outside a function.
struct Definition {
  std::string name;    // With its classes. An overload has its parameters too. Empty if it defines nothing.
  Tokens tokens;       // Never empty.
  Tokens body{};       // A function's, from its opening brace.
  int endif_line = 0;  // Of an #if or an #elif, but for an include guard.
  std::span<const std::vector<Token>> directives{};  // Those that stand within it.
  std::string owner{};                               // Of such a directive, the name of what it stands in.
  const Token* folded_name =
      nullptr;  // Of a function whose calls may leave only their results in the binary.

  bool is_function() const { return !body.empty(); }
  bool is_directive() const { return tokens.front().text == "#"; }
  int first_line() const { return tokens.front().at.line; }
  int last_line() const { return tokens.back().at.line; }

  std::vector<Token> tokens_and_directives() const;

  // Those by which other code would use a macro, a constant, a table, a type, the enumerators of one, a
  // default argument or a folded function.
  std::vector<Token> defined_names() const;

  // Those of them whose meaning depends on a line that `is_changed`.
  std::vector<Token> names_changed_by(const std::function<bool(int line)>& is_changed) const;
};

std::vector<Definition> definitions_of(const TokenizedSource& source);

bool looks_like_macro(std::string_view word);

// The index after the bracket that closes the one at `opening`, or the size.
std::size_t after_brackets(Tokens tokens, std::size_t opening);

}  // namespace coppice::detail
