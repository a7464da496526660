// The functions that instrumented code calls. They run for every edge and every comparison, so each is a
// few instructions with its rare work out of line. They share one file so that linking any links all, and
// the sanitizers' weak stubs never win.
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "coverage/callbacks.hpp"
#include "coverage/comparisons.hpp"
#include "coverage/hits.hpp"
#include "tree/random.hpp"

// The linker's marks around the executable's code and constants.
extern "C" const char __executable_start[];
extern "C" const char __init_array_start[];

namespace coppice::detail {
namespace {

std::uint32_t guard_count;
std::uint32_t previous_block;
bool saw_block;
std::array<std::uintptr_t, compiler_slots.size / 8> block_addresses;  // GCC's, for each eight slots.
std::array<std::uintptr_t, compiler_slots.size / 8> guard_addresses;

#define CALLER reinterpret_cast<std::uintptr_t>(__builtin_return_address(0))

// A call takes five bytes, so this keeps sites apart. It does not depend on where the executable is loaded.
std::uint64_t site_index(std::uintptr_t caller) {
  return (caller - reinterpret_cast<std::uintptr_t>(__executable_start)) >> 2;
}

[[gnu::noinline]] void watch_numbers(std::uint64_t left, std::uint64_t right, std::uintptr_t caller,
                                     std::uint8_t width, bool constant) {
  comparisons.watch_numbers({left, right, comparison_slots.slot(site_index(caller)), width, constant});
}

template <class T>
[[gnu::always_inline]] inline void compare(T left, T right, std::uintptr_t caller, bool constant) {
  if (left == right) {
    hits.record(comparison_slots.slot(site_index(caller)));
  } else if (comparisons.watching != Comparisons::nothing_more) [[unlikely]] {
    watch_numbers(left, right, caller, sizeof(T), constant);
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
  if (literal != nullptr) {
    const std::size_t count = literal == right_text ? right.count : left.count;
    const bool whole = terminated || (is_literal(literal + count) && literal[count] == '\0');
    const auto place = static_cast<std::uint64_t>(literal - __executable_start);
    hits.record(literal_slots.slot(place * 2 + (equal && whole ? 1 : 0)));
  }
  if (equal) {
    hits.record(comparison_slots.slot(site_index(caller)));
  } else if ((comparisons.watching & Comparisons::operands) != 0) {
    comparisons.watch_bytes(
        {byte_operand(left_text, left.count, terminated), byte_operand(right_text, right.count, terminated)});
  }
}

int compared(int order, const void* left, const void* right, std::size_t count, bool terminated,
             std::uintptr_t caller) {
  if (count > 0) compare_bytes({left, count}, {right, count}, terminated, order == 0, caller);
  return order;
}

}  // namespace

bool has_compiler_coverage() { return guard_count > 0 || saw_block; }
void restart_edges() { previous_block = 0; }

std::uintptr_t address_of_compiler_slot(std::uint32_t slot) {
  return guard_count > 0 ? guard_addresses[slot % guard_addresses.size()] : block_addresses[slot / 8];
}

}  // namespace coppice::detail

using namespace coppice::detail;

extern "C" {

void __sanitizer_cov_trace_pc_guard_init(std::uint32_t* first, std::uint32_t* end) {
  for (std::uint32_t* guard = first; guard != end && *guard == 0; ++guard)
    *guard = compiler_slots.slot(++guard_count);
}

void __sanitizer_cov_trace_pc_guard(const std::uint32_t* guard) {
  const std::uint32_t slot = *guard;
  if (hits.record(slot)) guard_addresses[slot % guard_addresses.size()] = CALLER;
}

// GCC marks blocks, not edges. A block has eight slots, and the block before it picks one.
void __sanitizer_cov_trace_pc() {
  const auto block = static_cast<std::uint32_t>(site_index(CALLER));
  const std::uint32_t slot = compiler_slots.slot(block * 8 + previous_block);
  previous_block = block * 0x9e3779b1 >> 29;
  if (hits.record(slot)) {
    block_addresses[slot / 8] = CALLER;
    saw_block = true;
  }
}

void __sanitizer_cov_trace_cmp1(std::uint8_t a, std::uint8_t b) { compare(a, b, CALLER, false); }
void __sanitizer_cov_trace_cmp2(std::uint16_t a, std::uint16_t b) { compare(a, b, CALLER, false); }
void __sanitizer_cov_trace_cmp4(std::uint32_t a, std::uint32_t b) { compare(a, b, CALLER, false); }
void __sanitizer_cov_trace_cmp8(std::uint64_t a, std::uint64_t b) { compare(a, b, CALLER, false); }
void __sanitizer_cov_trace_const_cmp1(std::uint8_t a, std::uint8_t b) { compare(a, b, CALLER, true); }
void __sanitizer_cov_trace_const_cmp2(std::uint16_t a, std::uint16_t b) { compare(a, b, CALLER, true); }
void __sanitizer_cov_trace_const_cmp4(std::uint32_t a, std::uint32_t b) { compare(a, b, CALLER, true); }
void __sanitizer_cov_trace_const_cmp8(std::uint64_t a, std::uint64_t b) { compare(a, b, CALLER, true); }

void __sanitizer_cov_trace_cmpf(float a, float b) {
  compare(std::bit_cast<std::uint32_t>(a), std::bit_cast<std::uint32_t>(b), CALLER, false);
}
void __sanitizer_cov_trace_cmpd(double a, double b) {
  compare(std::bit_cast<std::uint64_t>(a), std::bit_cast<std::uint64_t>(b), CALLER, false);
}

// `cases` holds their number, the width in bits, and then the values.
void __sanitizer_cov_trace_switch(std::uint64_t value, const std::uint64_t* cases) {
  if ((comparisons.watching & Comparisons::operands) == 0) return;
  for (std::uint64_t i = 0; i < cases[0]; ++i) {
    if (cases[2 + i] != value)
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
