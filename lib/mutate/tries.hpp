// How often the whole search has tried to pass each comparison, or each case of a switch. Most are in every
// input's log, and the few that are not are the ones worth trying.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>

#include "tree/random.hpp"

namespace coppice::detail {

class Tries {
 public:
  static std::uint16_t key(std::uint64_t hash) {
    return static_cast<std::uint16_t>(mix(hash, 0) % key_count);
  }

  std::uint16_t count(std::uint16_t key) const { return counts_[key]; }
  void add(std::uint16_t key) { counts_[key] += counts_[key] != UINT16_MAX ? 1 : 0; }
  bool has_passed(std::uint16_t key) const { return passed_[key]; }
  void note_passed(std::uint16_t key) { passed_[key] = true; }

  // The comparisons of about one block from this slot on may guard what the search is aimed at.
  void aim_from(std::uint32_t slot) {
    for (std::uint32_t next = slot; next < slot + sites_in_a_block; ++next)
      aimed_[next % aimed_.size()] = true;
  }
  bool is_aimed(std::uint32_t slot) const { return aimed_[slot % aimed_.size()]; }

 private:
  static constexpr std::size_t key_count = 1 << 15;
  static constexpr std::uint32_t sites_in_a_block = 48;

  std::bitset<1 << 18> aimed_;
  std::array<std::uint16_t, key_count> counts_{};
  std::bitset<key_count> passed_;
};

}  // namespace coppice::detail
