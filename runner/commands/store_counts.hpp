// What a database holds, in words.
#pragma once

#include <string>

#include "base/text.hpp"
#include "corpus/store.hpp"

namespace coppice::detail {

inline std::string describe_contents(const Store& store) {
  const StoreCounts counts = store.counts();
  return concat(plural(counts.failures, "failure"), ", ", plural(counts.entries, "corpus input"), ", ",
                plural(counts.traces, "trace"), " and ", plural(counts.runs, "run"));
}

}  // namespace coppice::detail
