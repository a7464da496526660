#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace coppice::detail {

// An input that is worth searching on from, with all that a worker needs to take it up without running it.
// The database keeps the first three members.
struct CorpusEntry {
  struct Record {
    std::uint32_t feature;
    std::uint32_t hits;
  };

  std::string tree;                       // Encoded. Any bytes are safe, and equal trees are one entry.
  std::vector<std::uint32_t> features{};  // Those that it owns.
  std::string build{};                    // Features compare only within one.
  std::vector<Record> records{};          // The highest hit counts, where it holds them.
  std::uint64_t work = 0;
  std::uint32_t aim = 0;
  bool passed = true;  // Or else it was discarded, or ended in a known bug.
};

}  // namespace coppice::detail
