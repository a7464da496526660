// Fresh random trees.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "tree/random.hpp"
#include "tree/shape.hpp"

namespace coppice::detail {

// Ways in which generation departs from uniform choice. Each can be switched off, to measure its worth.
struct Habits {
  bool boundaries = true;  // Range ends, zero, powers of two and their neighbours, special floats.
  bool swarm = true;       // A tree uses a subset of the alternatives, and a narrow range of values.
  bool repeats = true;     // A tree repeats its own parts, and its numbers' neighbours.
  const std::vector<std::uint8_t>* letters = nullptr;  // Bytes that the code under test compares with.

  bool has_letters() const { return letters != nullptr && !letters->empty(); }
};

std::uint64_t random_scalar(const Shape& shape, Random& random, const Habits& habits);
std::uint64_t boundary_scalar(const Shape& shape, Random& random);
std::uint8_t random_byte(const Shape& shape, Random& random);
std::uint8_t random_letter(const Shape& shape, Random& random,
                           const Habits& habits);  // Or, failing that, any byte.

// A generator with no greatest length gets this one, unless a comparison asks for more.
inline std::uint64_t usual_max_length(const Shape& shape) {
  return shape.high != unbounded_length ? shape.high : shape.low + (shape.kind == Kind::bytes ? 4096 : 1024);
}

// Makes the parts of one tree, in scratch memory.
class TreeMaker {
 public:
  TreeMaker(Random& random, const Habits& habits);

  // `size` is how many nodes and bytes the tree may have beyond the least that its shape needs.
  Node make(const Shape& shape, std::uint32_t size) {
    fuel_ = least_fuel + fuel_for_a_node * std::int64_t{size};
    return make(shape, size, 0);
  }

  const Habits& habits() const { return habits_; }
  bool swarms() const { return swarm_ != 0; }
  bool repeats() const { return repeat_chances_ != 0; }

  // Makes a part of some other tree likely to recur in this one.
  void echo(const Shape& shape, const Node& node) {
    recent_[recent_count_++ % recent_.size()] = {shape.key, node};
    repeat_chances_ = 2;
  }

 private:
  struct Recent {
    std::uint64_t key;
    Node node;
  };

  // Guesses: well above what a tree of the wanted size takes.
  static constexpr std::int64_t least_fuel = 512;
  static constexpr std::int64_t fuel_for_a_node = 16;

  Node make(const Shape& shape, std::uint32_t size, unsigned depth);
  Node make_new(const Shape& shape, std::uint32_t size, unsigned depth);
  std::optional<Node> repeat(const Shape& shape, std::uint32_t size);
  std::optional<Node> neighbour(const Shape& shape);
  std::uint64_t make_scalar(const Shape& shape);
  Node make_bytes(const Shape& shape, std::uint32_t size);
  Node make_record(const Shape& shape, std::uint32_t size, unsigned depth);
  Node make_sequence(const Shape& shape, std::uint32_t size, unsigned depth);
  Node make_declared(const Shape& shape, std::uint32_t size, unsigned depth);
  Node make_concatenation(const Shape& shape, std::uint32_t size, unsigned depth);
  Node make_repetition(const Shape& shape, std::uint32_t size, unsigned depth);
  Node make_choice(const Shape& shape, std::uint32_t size, unsigned depth);
  std::size_t pick_alternative(const Shape& shape, std::uint32_t size);
  std::uint64_t pick_length(const Shape& shape, std::uint64_t most_extra);
  std::uint64_t swarm_weight(const Shape& shape, std::uint64_t alternative) const;

  Random& random_;
  Habits habits_;
  std::uint64_t swarm_ = 0;           // Seeds this tree's subsets and ranges. Zero for none.
  std::uint64_t repeat_chances_ = 0;  // A part is a repeat one time in this many. Zero for never.
  std::array<Recent, 32> recent_;
  std::uint32_t recent_count_ = 0;
  std::int64_t fuel_ = 0;  // Nodes that grammars and messages may still make.
};

}  // namespace coppice::detail
