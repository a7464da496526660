// Puts the other operand of a comparison into the node that one operand came from.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "coverage/comparisons.hpp"
#include "mutate/mutation.hpp"

namespace coppice::detail {

// Makes the two operands of a comparison equal again, if one of them is in the input.
std::optional<Node> equalise(const NumberPair& pair, const MutationContext& context);

// The comparisons of one input's execution, tried in turn. Those that match nothing in it are dropped.
class Substitutions {
 public:
  Substitutions() = default;

  // Takes the pairs that `comparisons` holds, and teaches the dictionary their constants.
  // `was_equal(slot)` tells the sites that have been passed before, which wait until last.
  Substitutions(const std::function<bool(std::uint32_t)>& was_equal, Dictionary& dictionary, Random& random);

  std::optional<Node> next(const MutationContext& context);
  void shuffle(Random& random);

  // Several at once, for conditions that the compiler has joined into one branch.
  Node several(MutationContext context) const;

  bool has_untried() const { return rounds_ == 0 && next_ < pairs_.size(); }
  std::size_t bytes() const {
    return pairs_.capacity() * sizeof(Pair) + texts_.capacity() * sizeof(BytePair);
  }

 private:
  struct Pair {
    std::uint64_t from;  // Or an index into `texts_`.
    std::uint64_t to;    // Or which side of that pair is replaced.
    std::uint8_t width;  // Zero for texts.
    bool never_equal = false;
  };

  std::optional<Node> apply(const Pair& pair, std::uint64_t nudge, const MutationContext& context) const;

  std::vector<Pair> pairs_;
  std::vector<BytePair> texts_;
  std::size_t next_ = 0;
  std::size_t rounds_ = 0;
};

}  // namespace coppice::detail
