// Chooses where to mutate a tree and how, and learns which mutations pay on this property.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "mutate/mutation.hpp"
#include "value/stream.hpp"

namespace coppice::detail {

struct Payoff {
  std::uint64_t uses = 0;
  std::uint64_t finds = 0;
};

class Mutator {
 public:
  Mutator(const std::vector<std::string>& switched_off, bool adapts);

  // One edit of context.root, at a cost that grows with its depth and with the widths along one path.
  Node mutate(const MutationContext& context);

  // Likewise, but leaves alone what the input drew before `position`. Without draws it favours the end.
  Node mutate_after(const MutationContext& context, StreamPosition position);

  // Cuts much of one list away, if a few walks from the root find one.
  std::optional<Node> crop(const MutationContext& context);

  // Credits the mutations used since the last call.
  void settle(bool found);

  const std::vector<Payoff>& payoffs() const { return payoffs_; }  // As in mutations().

 private:
  std::optional<Node> edit(const MutationContext& context, const Node& node, const Shape& shape);
  std::optional<Node> edit_here(const MutationContext& context, const Node& node, const Shape& shape);
  Node edit_stream_after(const MutationContext& context, const Node& source, const Shape& shape,
                         StreamPosition position);
  void reweigh();

  // For each kind, plain or recursive: mutations, repeated in proportion to their weights.
  std::array<std::vector<std::uint8_t>, 2 * (static_cast<std::size_t>(Kind::draw) + 1)> tickets_;
  std::vector<bool> enabled_;
  std::vector<Payoff> payoffs_;
  std::uint64_t used_ = 0;  // A bit for each mutation.
  std::uint64_t settled_ = 0;
  bool adapts_;
  bool favours_end_ = false;
  bool crops_ = false;
};

}  // namespace coppice::detail
