// The exact table of coverage points. Each module has a range of slots, in which a point's slots follow from
// its address. So no two points share one, a slot leads back to its module and address, and it is the same in
// every worker of a session, wherever and in whatever order their libraries were loaded.
//
// All but place_of_slot keeps the rules of code_modules.hpp.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "coverage/code_modules.hpp"
#include "coverage/hits.hpp"

namespace coppice::detail {

struct NearMiss;
struct ReachTable;

// A point is the return address of a coverage call, or the start of a block that has a breakpoint.
struct PointPlace {
  std::string_view module;  // Absolute, with symbolic links resolved.
  AddressRange addresses;   // In the module's ELF file. It is one of these, and no other point is.
};

// Nothing for a hashed slot, and for one of a library that this process has not opened.
std::optional<PointPlace> place_of_slot(std::uint32_t slot);

// Of a compiler's point, at run time. Zero for any other slot, and while its module is not loaded.
std::uint64_t address_of_slot(std::uint32_t slot);

// The slot that a comparison would have at a compiler's point. Those of the code after it follow.
std::optional<std::uint32_t> comparison_slot_at(std::uint32_t slot);

// Makes the table and the counters, unless that has been done. The environment may name a ReachTable.
void start_points(char** environment = nullptr);

// Catches up with the dynamic linker, so that new code is not taken for the old code at its address.
void refresh_points();

// The session's, or null.
ReachTable* shared_reach();

// From now on, what runs is marked there. Call it when set-up is over.
void start_marking();

// Marks an instruction that has run. It need not be a point: it may be on the stack of a failure.
void mark_reached(std::uint64_t address);

// The rest is for the compiler's callbacks.

void note_near_miss(NearMiss miss);  // Its address is a run-time one, and its module is not set.

struct ModuleSlots {
  static constexpr std::uint32_t site_bytes = 4;  // No call is shorter, so no two share a site.
  static constexpr std::uint32_t most_slots_per_block = 8;

  std::uint64_t code_begin;       // At run time.
  std::uint64_t code_size;        // Zero while it is not loaded, or has no slots.
  std::uint32_t first_edge;       // Clang's points, one slot for each site.
  std::uint32_t first_block;      // GCC's.
  std::uint32_t slots_per_block;  // A power of two.
  std::uint32_t end;

  [[gnu::always_inline]] bool holds(std::uint64_t address) const { return address - code_begin < code_size; }
  [[gnu::always_inline]] std::uint32_t site_of(std::uint64_t address) const {
    return static_cast<std::uint32_t>((address - code_begin) / site_bytes);
  }
};

[[gnu::visibility("hidden")]] extern ModuleSlots module_slots[max_code_modules];  // As code_module().
[[gnu::visibility("hidden")]] extern ModuleSlots usual_executable;  // Empty, if it has fewer than the most.
[[gnu::visibility("hidden")]] extern std::uint16_t module_hints[1U << 16];

// The module that was last found on this page of memory, or on one that is a multiple of 256 MiB away.
[[gnu::always_inline]] inline std::uint16_t& module_hint(std::uint64_t address) {
  return module_hints[static_cast<std::uint16_t>(address >> 12)];
}

// Null outside every module, and before start_points.
const ModuleSlots* find_module_slots(std::uint64_t address);

}  // namespace coppice::detail
