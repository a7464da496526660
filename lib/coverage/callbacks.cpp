// The functions that instrumented code calls. They run for every edge and every comparison, so each is a
// few instructions with its rare work out of line. They share one file so that linking any links all, and
// the sanitizers' weak stubs never win.
#include <bit>
#include <cstddef>
#include <cstdint>

#include "coverage/callbacks.hpp"
#include "coverage/comparisons.hpp"
#include "coverage/hits.hpp"
#include "coverage/point_table.hpp"
#include "coverage/reach_table.hpp"

// The linker's marks around the executable's code and constants.
extern "C" const char __executable_start[];
extern "C" const char __init_array_start[];

namespace coppice::detail {
namespace {

std::uint32_t previous_block;
bool saw_coverage_call;

// What memcmp or its like has just returned. Its size depends on where the operands lie, which no seed
// decides, so a test of it is not watched.
std::uint32_t last_order;

// This runs before the initialisers of every module, and so before all instrumented code but ifunc resolvers.
void start_before_constructors(int /*argc*/, char** /*argv*/, char** environment) {
  start_points(environment);
}
[[gnu::section(".preinit_array"), gnu::used]] auto* const start_entry = start_before_constructors;

// So that the usual way through a callback is fetched at once.
#define IN_ONE_CACHE_LINE [[gnu::aligned(64)]]

#define CALLER reinterpret_cast<std::uintptr_t>(__builtin_return_address(0))

[[gnu::noinline, gnu::cold]] void note_new_point(std::uintptr_t caller) {
  saw_coverage_call = true;
  mark_reached(caller);
}

// Calls Record with the slots of the caller's module. The rare way is a tail call, so that the usual one
// saves no registers.
template <auto Record, class... Arguments>
[[gnu::noinline, gnu::cold]] void record_in_new_module(std::uintptr_t caller, Arguments... arguments) {
  if (const ModuleSlots* module = find_module_slots(caller)) Record(*module, caller, arguments...);
}

template <auto Record, class... Arguments>
[[gnu::always_inline]] inline void record_at(std::uintptr_t caller, Arguments... arguments) {
  if (usual_executable.holds(caller)) [[likely]] {
    if (usual_executable.slots_per_block != ModuleSlots::most_slots_per_block) __builtin_unreachable();
    return Record(usual_executable, caller, arguments...);
  }
  const ModuleSlots& library = module_slots[module_hint(caller)];
  if (library.holds(caller)) [[likely]]
    return Record(library, caller, arguments...);
  record_in_new_module<Record>(caller, arguments...);
}

// GCC marks blocks, not edges. A block has several slots, and the block before it picks one.
[[gnu::always_inline]] inline void record_block(const ModuleSlots& module, std::uintptr_t caller) {
  const std::uint32_t site = module.site_of(caller);
  const std::uint32_t slot =
      module.first_block + site * module.slots_per_block + (previous_block & (module.slots_per_block - 1));
  previous_block = site * 0x9e3779b1 >> 29;
  if (hits.record(slot)) note_new_point(caller);
}

[[gnu::always_inline]] inline void record_edge(const ModuleSlots& module, std::uintptr_t caller) {
  if (hits.record(module.first_edge + module.site_of(caller))) note_new_point(caller);
}

[[gnu::always_inline]] inline std::uint32_t comparison_slot(const ModuleSlots& module,
                                                            std::uintptr_t caller) {
  return comparison_slots.slot(module.first_edge + module.site_of(caller));
}

[[gnu::always_inline]] inline void record_equality(const ModuleSlots& module, std::uintptr_t caller) {
  hits.record(comparison_slot(module, caller));
}

[[gnu::always_inline]] inline void record_operands(const ModuleSlots& module, std::uintptr_t caller,
                                                   std::uint64_t left, std::uint64_t right,
                                                   std::uint8_t width, bool constant) {
  comparisons.watch_numbers({left, right, comparison_slot(module, caller), width, constant});
}

[[gnu::noinline]] void watch_numbers(std::uint64_t left, std::uint64_t right, std::uintptr_t caller,
                                     std::uint8_t width, bool constant, bool is_float = false) {
  if ((comparisons.watching & Comparisons::near_misses) != 0 && left != right)
    note_near_miss({caller, left, right, 0, width, constant, is_float});
  if (constant && last_order != 0 && static_cast<std::uint32_t>(right) == last_order) return;
  last_order = 0;
  if (!comparisons.ignores_numbers) record_at<record_operands>(caller, left, right, width, constant);
}

template <class T>
[[gnu::always_inline]] inline void compare(T left, T right, std::uintptr_t caller, bool constant,
                                           bool is_float = false) {
  if (left == right) {
    record_at<record_equality>(caller);
  } else if (comparisons.watching != Comparisons::nothing_more) [[unlikely]] {
    watch_numbers(left, right, caller, sizeof(T), constant, is_float);
  }
}

bool is_literal(const char* text) { return text >= __executable_start && text < __init_array_start; }

// No library call reads the operands here: it would be wrapped, or checked by a sanitizer.
ByteOperand byte_operand(const char* text, std::size_t count, bool terminated) {
  ByteOperand operand{0, 0, is_literal(text), {}};
  for (; operand.size < operand.bytes.size(); ++operand.size) {
    const bool beyond = operand.size >= count;
    if (beyond && (!operand.is_literal || !is_literal(text + operand.size))) break;
    const char letter = *static_cast<const volatile char*>(text + operand.size);
    if (letter == '\0' && (terminated || beyond)) break;
    operand.bytes[operand.size] = letter;
  }
  operand.compared = static_cast<std::uint8_t>(count < operand.size ? count : operand.size);
  return operand;
}

struct ByteRange {
  const void* start;
  std::size_t count;
};

// Strings are mostly compared in shared code, so a literal, and not the call, tells one test from another.
void compare_bytes(ByteRange left, ByteRange right, bool terminated, bool equal, std::uintptr_t caller) {
  const auto* left_text = static_cast<const char*>(left.start);
  const auto* right_text = static_cast<const char*>(right.start);
  const char* literal = is_literal(right_text) ? right_text : is_literal(left_text) ? left_text : nullptr;
  if (literal != nullptr && hits.slot_count() != 0) {
    const std::size_t count = literal == right_text ? right.count : left.count;
    const bool whole = terminated || (is_literal(literal + count) && literal[count] == '\0');
    const auto place = static_cast<std::uint64_t>(literal - __executable_start);
    hits.record(literal_slots.slot(place * 2 + (equal && whole ? 1 : 0)));
  }
  if (equal) {
    record_at<record_equality>(caller);
  }
  if ((comparisons.watching & Comparisons::operands) != 0) {
    comparisons.watch_bytes(
        {byte_operand(left_text, left.count, terminated), byte_operand(right_text, right.count, terminated)});
  }
}

int compared(int order, const void* left, const void* right, std::size_t count, bool terminated,
             std::uintptr_t caller) {
  if (count > 0) compare_bytes({left, count}, {right, count}, terminated, order == 0, caller);
  if (comparisons.watching != Comparisons::nothing_more) last_order = static_cast<std::uint32_t>(order);
  return order;
}

}  // namespace

bool has_compiler_coverage() { return saw_coverage_call; }
void restart_edges() { previous_block = 0; }

}  // namespace coppice::detail

using namespace coppice::detail;

extern "C" {

// A point's slot follows from its address, so the guards themselves go unused.
void __sanitizer_cov_trace_pc_guard_init(std::uint32_t* /*first*/, std::uint32_t* /*end*/) {
  saw_coverage_call = true;
  refresh_points();
}

IN_ONE_CACHE_LINE void __sanitizer_cov_trace_pc_guard(const std::uint32_t* /*guard*/) {
  record_at<record_edge>(CALLER);
}
IN_ONE_CACHE_LINE void __sanitizer_cov_trace_pc() { record_at<record_block>(CALLER); }

IN_ONE_CACHE_LINE void __sanitizer_cov_trace_cmp1(std::uint8_t a, std::uint8_t b) {
  compare(a, b, CALLER, false);
}
IN_ONE_CACHE_LINE void __sanitizer_cov_trace_cmp2(std::uint16_t a, std::uint16_t b) {
  compare(a, b, CALLER, false);
}
IN_ONE_CACHE_LINE void __sanitizer_cov_trace_cmp4(std::uint32_t a, std::uint32_t b) {
  compare(a, b, CALLER, false);
}
IN_ONE_CACHE_LINE void __sanitizer_cov_trace_cmp8(std::uint64_t a, std::uint64_t b) {
  compare(a, b, CALLER, false);
}
IN_ONE_CACHE_LINE void __sanitizer_cov_trace_const_cmp1(std::uint8_t a, std::uint8_t b) {
  compare(a, b, CALLER, true);
}
IN_ONE_CACHE_LINE void __sanitizer_cov_trace_const_cmp2(std::uint16_t a, std::uint16_t b) {
  compare(a, b, CALLER, true);
}
IN_ONE_CACHE_LINE void __sanitizer_cov_trace_const_cmp4(std::uint32_t a, std::uint32_t b) {
  compare(a, b, CALLER, true);
}
IN_ONE_CACHE_LINE void __sanitizer_cov_trace_const_cmp8(std::uint64_t a, std::uint64_t b) {
  compare(a, b, CALLER, true);
}

void __sanitizer_cov_trace_cmpf(float a, float b) {
  compare(std::bit_cast<std::uint32_t>(a), std::bit_cast<std::uint32_t>(b), CALLER, false, true);
}
void __sanitizer_cov_trace_cmpd(double a, double b) {
  compare(std::bit_cast<std::uint64_t>(a), std::bit_cast<std::uint64_t>(b), CALLER, false, true);
}

// `cases` holds their number, the width in bits, and then the values.
void __sanitizer_cov_trace_switch(std::uint64_t value, const std::uint64_t* cases) {
  if ((comparisons.watching & Comparisons::operands) == 0) return;
  for (std::uint64_t i = 0; i < cases[0]; ++i) {
    watch_numbers(cases[2 + i], value, CALLER, static_cast<std::uint8_t>((cases[1] + 7) / 8), true);
  }
}

int __real_memcmp(const void*, const void*, std::size_t);
int __real_strcmp(const char*, const char*);
int __real_strncmp(const char*, const char*, std::size_t);
int __real_strcasecmp(const char*, const char*);
int __real_strncasecmp(const char*, const char*, std::size_t);
char* __real_strstr(const char*, const char*);
void* __real_memmem(const void*, std::size_t, const void*, std::size_t);

int __wrap_memcmp(const void* a, const void* b, std::size_t count) {
  return compared(__real_memcmp(a, b, count), a, b, count, false, CALLER);
}
int __wrap_bcmp(const void* a, const void* b, std::size_t count) {
  return compared(__real_memcmp(a, b, count), a, b, count, false, CALLER);
}
int __wrap_strcmp(const char* a, const char* b) {
  return compared(__real_strcmp(a, b), a, b, SIZE_MAX, true, CALLER);
}
int __wrap_strncmp(const char* a, const char* b, std::size_t count) {
  return compared(__real_strncmp(a, b, count), a, b, count, true, CALLER);
}
int __wrap_strcasecmp(const char* a, const char* b) {
  return compared(__real_strcasecmp(a, b), a, b, SIZE_MAX, true, CALLER);
}
int __wrap_strncasecmp(const char* a, const char* b, std::size_t count) {
  return compared(__real_strncasecmp(a, b, count), a, b, count, true, CALLER);
}
char* __wrap_strstr(const char* text, const char* sought) {
  char* found = __real_strstr(text, sought);
  compare_bytes({text, SIZE_MAX}, {sought, SIZE_MAX}, true, found != nullptr, CALLER);
  return found;
}
void* __wrap_memmem(const void* text, std::size_t text_count, const void* sought, std::size_t sought_count) {
  void* found = __real_memmem(text, text_count, sought, sought_count);
  compare_bytes({text, text_count}, {sought, sought_count}, false, found != nullptr, CALLER);
  return found;
}

}  // extern "C"
