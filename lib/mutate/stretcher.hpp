// Lengthens a string or a container to the greatest length that its generator states, and to each power of
// two on the way. Ordinary mutations stop at a few thousand elements.
#pragma once

#include <cstdint>
#include <optional>
#include <unordered_map>

#include "tree/random.hpp"
#include "tree/shape.hpp"

namespace coppice::detail {

class Stretcher {
 public:
  Stretcher(const Shape& shape, std::uint64_t seed);

  // `input`, or a fresh one, with a list at its next length. Nothing if it has no list with a long maximum.
  std::optional<Node> stretch(const Node& input);

  // How often the list that was last stretched had been through all its lengths.
  std::uint64_t rounds() const { return rounds_; }
  Random& random() { return random_; }

 private:
  struct Progress {
    std::uint64_t rounds = 0;
    std::uint64_t length = 0;  // The last in this round.
    auto operator<=>(const Progress&) const = default;
  };

  void find(const Node& node, const Shape& shape, std::uint64_t place);
  Node rebuilt(const Node& node, const Shape& shape, std::size_t depth);
  Node lengthened(const Node& list, const Shape& shape);

  const Shape& shape_;
  bool may_have_lists_;
  Random random_;
  std::unordered_map<std::uint64_t, Progress> progress_;  // By a hash of where the list stands.
  std::vector<std::uint32_t> path_;
  std::vector<std::uint32_t> chosen_path_;
  Progress* chosen_ = nullptr;
  std::uint64_t rounds_ = 0;
};

}  // namespace coppice::detail
