// What all the workers of a session have run, as one bit for each byte of code. It lies in memory that they
// share with the supervisor, and a point is marked as it first runs, so no death of a worker loses one.
//
// Workers also agree here on the slots of the libraries that they open, and ask for the blocks of those.
// The code under test can write anywhere, so every offset is checked when it is used.
#pragma once

#include <cstdint>
#include <span>

#include "coverage/code_modules.hpp"

namespace coppice::detail {

// Holds the id of the table's shared memory in a worker's environment.
constexpr const char* reach_variable = "COPPICE_REACH";

// The word's value, which is what `make` gave to whoever came first. Zero stands for none.
template <class Make>
[[gnu::always_inline]] inline std::uint64_t set_once(std::uint64_t& word, Make make) {
  std::uint64_t known = __atomic_load_n(&word, __ATOMIC_ACQUIRE);
  if (known != 0) return known;
  const std::uint64_t made = make();
  return __atomic_compare_exchange_n(&word, &known, made, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE) ? made
                                                                                                     : known;
}

// The closest that the operands of one comparison have come without being equal.
struct NearMiss {
  std::uint64_t address = 0;  // In the ELF file: the return address of its callback.
  std::uint64_t left = 0;
  std::uint64_t right = 0;
  std::uint16_t module = 0;  // In the table.
  std::uint8_t width = 0;    // In bytes.
  bool left_is_constant = false;
  bool is_float = false;

  [[gnu::always_inline]] std::uint64_t gap() const {
    const std::uint64_t mask = width >= 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << 8 * width) - 1;
    const std::uint64_t up = (left - right) & mask;
    const std::uint64_t down = (right - left) & mask;
    return up < down ? up : down;
  }
};

// Zeroed memory is an empty one. What a worker calls keeps the rules of code_modules.hpp, and takes no lock,
// since it may be killed at any moment.
struct ReachTable {
  static constexpr std::uint64_t word_count = std::uint64_t{1} << 25;
  static constexpr std::uint64_t marks_per_word = 64;

  static constexpr std::uint64_t words_for(std::uint64_t bytes) { return bytes / sizeof(std::uint64_t) + 1; }

  // Each follows the one before.
  enum class Stage : std::uint8_t { empty, entered, asked, answered, refused };

  struct Module {
    std::uint64_t key;
    Stage stage;
    AddressRange code;           // In the ELF file.
    std::uint64_t marks_end;     // The word after its marks, or zero until it has one.
    std::uint64_t slot_claim;    // The point table's.
    std::uint64_t answer_begin;  // A word. The answer is a WatchedModule on the wire, or empty.
    std::uint64_t answer_bytes;
    std::uint32_t first_breakpoint;  // Among breakpoint_slots.
    std::uint64_t file_stamp;        // Of the file that has these blocks.
    char path[max_module_path];

    Stage current_stage() const;
    void advance_to(Stage later);
    std::uint64_t mark_word_count() const { return (code.end - code.begin) / marks_per_word + 1; }
  };

  // The one that reach_variable names, or null.
  static ReachTable* attach(char** environment);

  Module* enter(const CodeModule& module);  // Null if the table is full.
  void mark(Module& module, std::uint64_t address);
  void note(const NearMiss& miss);

  std::span<Module> entries();
  std::span<std::uint64_t> marks_of(const Module& module);
  std::span<char> answer_of(const Module& module);
  std::span<std::uint64_t> words_from(std::uint64_t first, std::uint64_t count);  // Empty if out of bounds.

  bool marks_every_execution;  // And set-up too. The supervisor then takes the marks after each.
  bool answers_for_blocks;
  std::uint64_t opened_slots_used;
  std::uint64_t words_used;
  Module modules[max_code_modules];
  NearMiss near_misses[1 << 18];  // A hash table, filled only if every execution is marked.
  std::uint64_t words[word_count];
};

}  // namespace coppice::detail
