// Keeps a module's blocks on disk. CTest starts a runner for each property, and a large library takes about
// a second to disassemble.
#pragma once

#include <string>

#include "runner/binary/blocks.hpp"

namespace coppice::detail {

// As find_blocks. A folder that cannot be written, or a damaged file in it, costs only time.
WatchedModule cached_blocks(const std::string& module_path, const BlockScope& scope,
                            const std::string& folder);

}  // namespace coppice::detail
