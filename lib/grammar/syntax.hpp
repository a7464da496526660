// A language as a pattern or a grammar gives it: terms that refer to each other by number, perhaps in
// circles.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "coppice/detail/spec.hpp"
#include "grammar/characters.hpp"

namespace coppice::detail {

using TermId = std::size_t;

struct Term {
  enum class Kind : std::uint8_t { character, concatenation, alternation, repetition };

  Kind kind;
  Characters characters{};
  std::vector<TermId> parts{};
  std::uint64_t low = 0;  // Repeats.
  std::uint64_t high = 0;
  bool favours_first = false;  // An alternation whose first part is the usual spelling.
};

// Bounds on what is read, so that no walk overflows the stack and no sentence the heap.
constexpr std::size_t max_nesting = 200;
constexpr std::size_t max_terms = 200'000;
constexpr std::uint64_t max_repeats = 1'000'000;

// What a reader throws. `offset` is into its text.
struct SyntaxMistake {
  std::size_t offset;
  std::string reason;
};

struct Syntax {
  std::vector<Term> terms;
  TermId root = 0;
  bool is_unicode = true;  // Or else the characters above 127 are bytes.
  std::size_t root_offset = 0;

  TermId add(Term term) {
    if (terms.size() == max_terms)
      throw SyntaxMistake{0, "it is too large; split it into several generators"};
    terms.push_back(std::move(term));
    return terms.size() - 1;
  }
  TermId character(Characters characters) { return add({Term::Kind::character, std::move(characters)}); }
  TermId concatenation(std::vector<TermId> parts) {
    return add({Term::Kind::concatenation, {}, std::move(parts)});
  }
  TermId alternation(std::vector<TermId> parts) {
    return add({Term::Kind::alternation, {}, std::move(parts)});
  }
  TermId repetition(TermId part, std::uint64_t low, std::uint64_t high) {
    return high == 0 ? concatenation({}) : add({Term::Kind::repetition, {}, {part}, low, high});
  }
};

Syntax read_pattern(std::string_view pattern);                      // pattern.cpp
Syntax read_abnf(std::string_view grammar, std::string_view rule);  // abnf.cpp

// The concatenation of `segments`, with a word's boundary between each two. They have no circles.
TermId with_word_boundaries(Syntax& syntax, const std::vector<TermId>& segments);  // boundaries.cpp

inline Characters word_characters() { return {{'0', '9'}, {'A', 'Z'}, {'_', '_'}, {'a', 'z'}}; }

}  // namespace coppice::detail
