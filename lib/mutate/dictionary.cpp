#include "mutate/dictionary.hpp"

#include <algorithm>

#include "tree/nodes.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_learnt = 1024;  // Of each kind.
constexpr std::size_t max_remembered = 1 << 16;

template <class T>
void keep(std::vector<T>& entries, std::size_t given, T entry, Random& random) {
  if (entries.size() < given + max_learnt) return entries.push_back(std::move(entry));
  entries[given + random.below(max_learnt)] = std::move(entry);
}

}  // namespace

bool Dictionary::is_news(std::uint64_t hash) {
  if (learnt_.size() == max_remembered) learnt_.clear();
  return learnt_.insert(hash).second;
}

void Dictionary::learn_word(std::string_view word, Random& random) {
  if (is_news(hash_text(word))) keep(words, given_, std::string(word), random);
}

void Dictionary::learn_literal(std::string_view literal, Random& random) {
  if (is_news(~hash_text(literal))) keep(literals, 0, std::string(literal), random);
}

void Dictionary::learn_constant(std::uint64_t constant, unsigned width, Random& random) {
  if (!is_news(mix(constant, width == 1 ? 1 : 0))) return;
  if (constant > 1 && std::ranges::find(numbers, constant) == numbers.end())
    keep(numbers, 0, constant, random);
  // Small constants of wider types are mostly counts and tags.
  if (constant < 256 && (width == 1 || constant > 8) && std::ranges::find(letters, constant) == letters.end())
    letters.push_back(static_cast<std::uint8_t>(constant));
}

}  // namespace coppice::detail
