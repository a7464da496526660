// The walk over a list's runs that deleting and simplifying share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "shrink/shrinking.hpp"

namespace coppice::detail::shrinking {

bool same_runs(const Node& list, std::size_t first, std::size_t second, std::size_t length);

// Returns whether it improved the tree. It must leave the places before the list where they are.
using RunChange = std::function<bool(const Place& list, std::size_t start, std::size_t length)>;

// Offers the whole list at `at`, then its halves, its quarters and so on, each time from the back. It ends
// with single elements, or before it would cut the list into more than `most_runs`.
void for_each_run(Shrinking& state, std::size_t at, const RunChange& change,
                  std::size_t most_runs = SIZE_MAX);

}  // namespace coppice::detail::shrinking
