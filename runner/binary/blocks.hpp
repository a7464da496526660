// Finds the basic blocks of a module, for a worker to watch. This runs in the runner, so that test binaries
// do not link a disassembler.
#pragma once

#include <string>
#include <vector>

#include "coverage/watched_module.hpp"

namespace coppice::detail {

struct BlockScope {
  bool is_test_binary = false;                  // Leave out the engine and the sanitizer runtimes.
  bool skip_instrumented = false;               // Leave out the functions that have compiler coverage.
  std::vector<std::string> skipped_archives{};  // Leave out the functions of these static libraries.
};

// Every block is the start of an instruction, and safe for a breakpoint. Throws Error for a file that cannot
// be read or is not for x86-64, and for a stripped test binary.
WatchedModule find_blocks(const std::string& module_path, const BlockScope& scope = {});

// Whether the module or static library defines or imports a coverage callback. Every test binary defines
// them.
bool has_compiler_coverage(const std::string& module_path);

}  // namespace coppice::detail
