// Adds up the phases of a search.
#pragma once

#include "session/search_plan.hpp"

namespace coppice::detail {

// `later` began with the corpus of `earlier`. Its traces, aim and corpus stand for both.
SearchResult add_phases(const SearchResult& earlier, SearchResult later);

}  // namespace coppice::detail
