// Puts the other operand of a comparison into the node that one operand came from. Each gives the whole
// input, or nothing if no node fits.
#pragma once

#include <optional>

#include "coverage/comparisons.hpp"
#include "mutate/mutation.hpp"

namespace coppice::detail {

std::optional<Node> substitute_number(std::uint64_t from, std::uint64_t to, unsigned width,
                                      const MutationContext& context);

// An operand that is in no node may still rise and fall with one, as a sum does.
std::optional<Node> shift_some_number(std::uint64_t gap, const MutationContext& context);

// A loop that compares letter by letter wants, after this letter, the rest of some word that has it.
std::optional<Node> complete_word(char found, char wanted, const MutationContext& context);

std::optional<Node> substitute_text(const ByteOperand& from, const ByteOperand& to,
                                    const MutationContext& context);

}  // namespace coppice::detail
