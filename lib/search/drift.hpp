// A random walk from an entry that never loses the entry's rarest feature.
//
// The corpus keeps the smallest input that reaches some code, whose values are as plain as can be. A bug
// there often needs other values, or more before and after, and no coverage rewards the steps towards them.
#pragma once

#include "search/search.hpp"

namespace coppice::detail {

void drift(Search& search, Entry& entry);

}  // namespace coppice::detail
