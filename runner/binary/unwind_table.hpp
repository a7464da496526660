// The functions and landing pads that .eh_frame describes. Stripping keeps it, since exceptions need it.
#pragma once

#include <cstdint>
#include <vector>

#include "runner/binary/elf_file.hpp"

namespace coppice::detail {

struct UnwindEntry {
  AddressRange range;
  std::uint64_t exception_table = 0;  // Zero when the function neither catches nor cleans up.
};

std::vector<UnwindEntry> read_unwind_table(const ElfFile& file);

// Where the unwinder can resume the function.
std::vector<std::uint64_t> landing_pads(const ElfFile& file, const UnwindEntry& function);

}  // namespace coppice::detail
