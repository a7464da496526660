// A mutation changes one node. The mutator finds the node and copies the path to it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "mutate/dictionary.hpp"
#include "tree/generate.hpp"
#include "tree/nodes.hpp"
#include "tree/shape.hpp"

namespace coppice::detail {

struct MutationContext {
  Random& random;
  const Habits& habits;
  const Dictionary& dictionary;
  const Shape& root_shape;
  Node root;           // The input being mutated.
  Node donor;          // Another input.
  std::uint32_t size;  // For fresh parts.

  TreeMaker maker() const;  // Often it reuses values of the input, as a look-up does a key.
  Node fresh(const Shape& shape) const {
    return maker().make(shape, static_cast<std::uint32_t>(random.skewed(size)));
  }
};

// The result conforms to the shape. Nothing means that the mutation does not apply here.
using Mutate = std::optional<Node>(const MutationContext& context, const Node& node, const Shape& shape);

Mutate step_number, flip_bit, boundary_number, insert_constant;           // numbers.cpp
Mutate edit_byte, edit_integer_in_bytes, insert_word;                     // bytes.cpp
Mutate edit_tokens, insert_literal;                                       // tokens.cpp
Mutate insert_run, delete_run, duplicate_run, swap_runs, splice_run;      // runs.cpp
Mutate regenerate, copy_within, splice, switch_alternative, grow, hoist;  // subtrees.cpp

// Edits a sentence as bytes, so that words and numbers reach it whatever its grammar calls them.
Mutate edit_text;  // sentences.cpp

// The sentence with the text that `edit` makes of its own, if one of a few tries is in the language.
std::optional<Node> edited_as_text(const Node& sentence, const Shape& shape,
                                   const std::function<std::optional<Node>(const Node& text)>& edit);

// Fresh elements at the end of a sequence or of bytes, perhaps in place of the last few.
Mutate with_new_end;  // runs.cpp

// A sequence or bytes without any share of its elements, cut from its middle or from both ends.
Mutate cropped;  // runs.cpp

struct Mutation {
  const char* name;
  Mutate* apply;
  bool (*suits)(const Shape&);
  unsigned weight;  // Against the others that suit a shape, before the search has learnt better.
};

// Switching this mutation off also keeps boundary values out of fresh inputs.
constexpr const char* boundary_technique = "boundary";

std::span<const Mutation> mutations();

// A random part of `tree` with the shape `wanted`, found by a few walks from the root.
std::optional<Node> find_part(const Node& tree, const Shape& shape, const Shape& wanted, Random& random);

}  // namespace coppice::detail
