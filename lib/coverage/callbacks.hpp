// Coverage from compiler instrumentation: trace-pc-guard on Clang, trace-pc on GCC.
#pragma once

#include <cstdint>

namespace coppice::detail {

// Whether the binary, or a library that it loaded, has called into this file.
bool has_compiler_coverage();

// Starts an execution: forgets the previous block, from which GCC's edges are made.
void restart_edges();

// The return address of the coverage call that first touched a slot, or 0.
std::uintptr_t address_of_compiler_slot(std::uint32_t slot);

}  // namespace coppice::detail
