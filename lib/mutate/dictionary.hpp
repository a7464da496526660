// What the code under test compares with or refers to, and the words that the user or a change gave.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include "tree/random.hpp"

namespace coppice::detail {

class Dictionary {
 public:
  Dictionary() = default;
  explicit Dictionary(std::vector<std::string> given) : words(std::move(given)), given_(words.size()) {}

  // Once it is full, each takes the place of one that was learnt before.
  void learn_word(std::string_view word, Random& random);
  void learn_literal(std::string_view literal, Random& random);
  void learn_constant(std::uint64_t constant, unsigned width, Random& random);

  // The given ones are not drowned by the rest. There must be a word.
  const std::string& pick_word(Random& random) const {
    return words[random.below(given_ > 0 && random.one_in(2) ? given_ : words.size())];
  }

  std::vector<std::uint64_t> numbers;
  std::vector<std::string> words;
  std::vector<std::string> literals;  // That the code only refers to. Most are no part of any input.
  std::vector<std::uint8_t> letters;

 private:
  bool is_news(std::uint64_t hash);

  std::size_t given_ = 0;
  std::unordered_set<std::uint64_t> learnt_;
};

}  // namespace coppice::detail
