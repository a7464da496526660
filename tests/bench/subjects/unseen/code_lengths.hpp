// Chooses the lengths of a Huffman code, none of them above 15 bits, from the counts of its symbols.
//
// Domain: 0..64 counts, each any 16-bit value. Longer lists hold vacuously.
// Property: exactly the symbols that occur get a code, of at most 15 bits; no symbol has a longer code than a
// rarer one; and two or more codes fill the code space exactly.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace subjects::code_lengths {

struct Input {
  std::vector<std::uint16_t> counts;
};

inline constexpr int kMaxBits = 15, kMaxSymbols = 64;
inline constexpr int kWeightBits = 22;  // Enough for the sum of all counts.

struct Node {
  std::uint32_t weight;
  std::size_t parent = 0;
  int depth = 0;
};

// Takes the leaves, lightest first, and appends the inner nodes. The root comes last.
inline void build_tree(std::vector<Node>& nodes) {
  const std::size_t leaves = nodes.size();
  std::size_t leaf = 0, inner = leaves;
  const auto take_lightest = [&] {
    const bool is_leaf =
        leaf < leaves && (inner == nodes.size() || nodes[leaf].weight <= nodes[inner].weight);
    Node& node = nodes[is_leaf ? leaf++ : inner++];
    node.parent = nodes.size();
    return node.weight;
  };
  while (nodes.size() < 2 * leaves - 1) {
    const std::uint32_t first = take_lightest(), second = take_lightest();
    nodes.push_back({first + second});
  }
  for (std::size_t i = nodes.size() - 1; i-- > 0;) nodes[i].depth = nodes[nodes[i].parent].depth + 1;
}

// How many codes there are of each length.
inline std::array<int, kMaxBits + 1> histogram(const std::vector<Node>& nodes, std::size_t leaves,
                                               bool planted) {
  std::array<int, kMaxBits + 1> codes{};
  for (std::size_t i = 0; i < leaves; ++i) ++codes[std::min(nodes[i].depth, kMaxBits)];
  std::array<int, kMaxSymbols> level_sizes{};
  for (const Node& node : nodes) ++level_sizes[node.depth];
  const int deepest = planted ? kWeightBits : kMaxSymbols - 1;
  int overflow = 0;
  for (int depth = kMaxBits + 1; depth <= deepest && level_sizes[depth] > 0; ++depth)
    overflow += level_sizes[depth];
  // Each round moves a short code one level down, and makes a code that was too long its sibling.
  for (; overflow > 0; overflow -= 2) {
    int bits = kMaxBits - 1;
    while (codes[bits] == 0) --bits;
    --codes[bits];
    codes[bits + 1] += 2;
    --codes[kMaxBits];
  }
  return codes;
}

inline std::vector<int> choose_lengths(const std::vector<std::uint16_t>& counts, bool planted) {
  std::vector<std::size_t> symbols;
  for (std::size_t symbol = 0; symbol < counts.size(); ++symbol)
    if (counts[symbol] > 0) symbols.push_back(symbol);
  std::vector<int> lengths(counts.size());
  if (symbols.size() == 1) lengths[symbols[0]] = 1;
  if (symbols.size() < 2) return lengths;

  std::sort(symbols.begin(), symbols.end(),
            [&](std::size_t a, std::size_t b) { return counts[a] < counts[b]; });
  std::vector<Node> nodes;
  for (std::size_t symbol : symbols) nodes.push_back({counts[symbol]});
  build_tree(nodes);
  auto codes = histogram(nodes, symbols.size(), planted);
  int bits = kMaxBits;
  for (std::size_t symbol : symbols) {
    while (codes[bits] == 0) --bits;
    --codes[bits];
    lengths[symbol] = bits;
  }
  return lengths;
}

inline bool holds(const Input& input, bool planted = true) {
  const auto& counts = input.counts;
  if (counts.size() > kMaxSymbols) return true;
  const std::vector<int> lengths = choose_lengths(counts, planted);
  std::array<std::uint16_t, kMaxBits + 1> commonest{};  // Among the codes of each length or longer.
  int used = 0, space = 0;
  for (std::size_t i = 0; i < counts.size(); ++i) {
    if ((lengths[i] == 0) != (counts[i] == 0) || lengths[i] > kMaxBits) return false;
    if (lengths[i] == 0) continue;
    ++used;
    space += 1 << (kMaxBits - lengths[i]);
    commonest[lengths[i]] = std::max(commonest[lengths[i]], counts[i]);
  }
  for (int bits = kMaxBits; bits > 1; --bits)
    commonest[bits - 1] = std::max(commonest[bits - 1], commonest[bits]);
  for (std::size_t i = 0; i < counts.size(); ++i)
    if (lengths[i] > 0 && lengths[i] < kMaxBits && counts[i] < commonest[lengths[i] + 1]) return false;
  return used < 2 || space == 1 << kMaxBits;
}

}  // namespace subjects::code_lengths
