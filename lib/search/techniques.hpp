// The parts of the search that are not mutations. Each can be switched off, to measure what it is worth.
#pragma once

#include <algorithm>
#include <array>
#include <bitset>
#include <cstdint>
#include <string>
#include <vector>

namespace coppice::detail {

enum class Technique : std::uint8_t {
  fresh,

  swarm,
  repeats,
  letters,
  stacking,
  operands,
  repair,

  equality,
  counts,
  closeness,
  rarity,
  small_first,
  drift,
  chains,
  adaptation,
  keyframes,
  traces,
  targets,
  examples,
  lengths,
  aim,
};

constexpr std::array technique_spellings{
    "fresh",      "swarm",     "repeats",   "letters", "stacking",    "operands", "repair",
    "equality",   "counts",    "closeness", "rarity",  "small-first", "drift",    "chains",
    "adaptation", "keyframes", "traces",    "targets", "examples",    "lengths",  "aim"};
static_assert(technique_spellings.size() == static_cast<std::size_t>(Technique::aim) + 1);

class Techniques {
 public:
  explicit Techniques(const std::vector<std::string>& switched_off) {
    for (std::size_t i = 0; i < off_.size(); ++i) {
      off_[i] = std::ranges::find(switched_off, technique_spellings[i]) != switched_off.end();
    }
  }

  bool has(Technique technique) const { return !off_[static_cast<std::size_t>(technique)]; }

 private:
  std::bitset<technique_spellings.size()> off_;
};

}  // namespace coppice::detail
