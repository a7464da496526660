// Chooses the comparisons of an execution that are worth trying to pass.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "coverage/comparisons.hpp"
#include "mutate/mutation.hpp"
#include "mutate/tries.hpp"

namespace coppice::detail {

// Makes the two operands of a comparison equal again, if one of them is in the input.
std::optional<Node> equalise(const NumberPair& pair, const MutationContext& context);

// The comparisons of one input's execution, tried in turn. Those that match nothing in it are dropped.
class Substitutions {
 public:
  // Takes the pairs that `comparisons` holds, and teaches the dictionary their constants.
  // `was_equal(slot)` tells the sites that have been passed before, which wait until last.
  Substitutions(const std::function<bool(std::uint32_t)>& was_equal, Tries& tries, Dictionary& dictionary,
                Random& random);

  std::optional<Node> next(const MutationContext& context);
  bool was_new() const { return was_new_; }  // Whether the search had hardly tried the last of those.

  // Several at once, for conditions that the compiler has joined into one branch.
  Node several(MutationContext context) const;

  bool has_untried() const { return rounds_ == 0 && next_ < promising_; }
  std::size_t bytes() const {
    return pairs_.capacity() * sizeof(Pair) + texts_.capacity() * sizeof(BytePair);
  }

 private:
  struct Pair {
    std::uint64_t from;  // Or an index into `texts_`.
    std::uint64_t to;    // Or which side of that pair is replaced.
    std::uint16_t key;
    std::uint8_t width;  // Zero for texts.
    bool never_equal = false;
    bool is_aimed = false;
    bool is_constant = false;
  };

  void take_texts(Dictionary& dictionary, Random& random);
  void take_numbers(const std::function<bool(std::uint32_t)>& was_equal, Dictionary& dictionary,
                    Random& random);
  void keep_most_promising(Random& random);
  std::optional<Node> apply(const Pair& pair, std::uint64_t nudge, const MutationContext& context) const;

  Tries* tries_;
  std::vector<Pair> pairs_;
  std::vector<BytePair> texts_;
  std::size_t promising_ = 0;  // The first so many.
  std::size_t next_ = 0;
  std::size_t rounds_ = 0;
  bool was_new_ = false;
};

}  // namespace coppice::detail
