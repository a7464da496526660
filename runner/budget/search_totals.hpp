// Adds up the phases of a search.
#pragma once

#include "session/search_plan.hpp"

namespace coppice::detail {

// `later` began with the corpus of `earlier`. Its traces and corpus stand for both, and it has the aim of
// `earlier` if that had one.
SearchResult add_phases(const SearchResult& earlier, SearchResult later);

}  // namespace coppice::detail
