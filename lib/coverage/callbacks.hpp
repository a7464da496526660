// Coverage from compiler instrumentation: trace-pc-guard on Clang, trace-pc on GCC.
#pragma once

namespace coppice::detail {

// Whether the binary, or a library that it loaded, has called into this file.
bool has_compiler_coverage();

// Starts an execution: forgets the previous block, from which GCC's edges are made.
void restart_edges();

}  // namespace coppice::detail
