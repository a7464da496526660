// Tells the code under test from what is linked beside it in a test binary.
#pragma once

#include "runner/binary/elf_file.hpp"

namespace coppice::detail {

// Whether the function belongs to Coppice or to a sanitizer's runtime.
bool is_engine_symbol(const FunctionSymbol& symbol);

}  // namespace coppice::detail
