// Chooses few corpus entries that together have all the features of many.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace coppice::detail {

// Takes the set that adds most, again and again; of equals, the earliest. Returns whether each was taken.
// Given only the sets that it took, in the same order, it takes them all again.
std::vector<bool> greedy_cover(std::vector<std::vector<std::uint32_t>> sets);

}  // namespace coppice::detail
