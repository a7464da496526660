// A harness's own mutator and cross-over. As under libFuzzer, a mutator takes the place of all of ours, which
// it can still reach through LLVMFuzzerMutate, and a cross-over is one more mutation.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "mutate/mutator.hpp"
#include "mutate/substitution.hpp"

namespace coppice::detail {

struct CustomMutation {
  std::size_t (*mutate)(std::uint8_t* data, std::size_t size, std::size_t max_size, unsigned seed);
  std::size_t (*cross_over)(const std::uint8_t* first, std::size_t first_size, const std::uint8_t* second,
                            std::size_t second_size, std::uint8_t* out, std::size_t max_size, unsigned seed);
  void (*before_call)(const Node& parent);  // From here on, a crash or a hang is in the user's code.
  void (*after_call)();

  bool exists() const { return mutate != nullptr || cross_over != nullptr; }
};

// All null unless the property under test is a harness that has them.
extern CustomMutation custom_mutation;

// Nothing when it is the turn of our own mutations, which it never is if there is a custom mutator.
// LLVMFuzzerMutate tries `substitutions` first, on whatever bytes the harness has decoded.
// Throws Error if the harness claims more bytes than it was given room for.
std::optional<Node> custom_mutant(const MutationContext& context, Mutator& mutator,
                                  Substitutions* substitutions = nullptr);

// LLVMFuzzerMutate. It changes nothing unless a custom mutator or cross-over is running.
std::size_t mutate_for_harness(std::uint8_t* data, std::size_t size, std::size_t max_size);

}  // namespace coppice::detail
