// What the runner tells a worker about a module that BTS or breakpoints are to observe.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "coverage/inline_comparison.hpp"
#include "coverage/modules.hpp"

namespace coppice::detail {

// Addresses are ELF virtual addresses, in ascending order.
struct WatchedModule {
  std::string path;
  std::vector<std::uint64_t> blocks;            // For breakpoints: where each basic block starts.
  std::vector<AddressRange> code;               // For BTS: the code under test, which excludes the engine.
  std::vector<InlineComparison> comparisons{};  // For breakpoints.
};

// Coverage of code that the compiler did not instrument.
struct BinaryCoverage {
  std::string kind;  // One of source_kinds(). Empty for none.
  std::vector<WatchedModule> modules;
};

}  // namespace coppice::detail
