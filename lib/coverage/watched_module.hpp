// What the runner tells a worker about a module that BTS or breakpoints are to observe.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "coverage/modules.hpp"

namespace coppice::detail {

// Addresses are ELF virtual addresses, in ascending order.
struct WatchedModule {
  std::string path;
  std::vector<std::uint64_t> blocks;  // For breakpoints: where each basic block starts.
  std::vector<AddressRange> code;     // For BTS: the code under test, which excludes the engine.

  // {"path", "blocks", "code"}. The last two are packed, since a large library has millions.
  Json to_json() const;
  static WatchedModule from_json(const Json& json);
};

}  // namespace coppice::detail
