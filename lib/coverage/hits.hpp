// What the running execution has hit: a counter for each slot, and a list of the slots that were touched,
// so that reading and clearing cost in proportion to the execution and not to the program.
//
// Threads of the code under test race here. That can lose a hit, but never writes out of bounds.
#pragma once

#include <cstdint>
#include <span>

// Keeps such data side by side. At a distance of whole pages, a store to one would stall loads from another.
#define COPPICE_AT_EVERY_EDGE [[gnu::section(".data.coppice_edge")]]

namespace coppice::detail {

// Each kind of observation has its own range of slots.
struct SlotRange {
  std::uint32_t first;
  std::uint32_t size;  // A power of two, where slot() is used.

  constexpr std::uint32_t slot(std::uint64_t index) const {
    return first + static_cast<std::uint32_t>(index & (size - 1));
  }
  constexpr bool holds(std::uint32_t slot) const { return slot - first < size; }
  constexpr std::uint32_t end() const { return first + size; }
};

constexpr std::uint32_t max_slots = 1U << 28;  // A feature is a slot and four more bits.

// These are hashed.
constexpr SlotRange comparison_slots{0, 1U << 20};
constexpr SlotRange literal_slots{comparison_slots.end(), 1U << 19};  // A literal was compared, or matched.
constexpr SlotRange signal_slots{literal_slots.end(), 1U << 19};      // Key-frames.
constexpr SlotRange step_slots{signal_slots.end(), 1U << 20};         // What one step of a machine hit.
constexpr SlotRange branch_slots{step_slots.end(), 1U << 20};         // BTS edges.

// Here each point has slots of its own. See point_table.hpp.
constexpr SlotRange breakpoint_slots{branch_slots.end(), 1U << 24};
constexpr SlotRange compiler_slots{breakpoint_slots.end(), max_slots - breakpoint_slots.end()};

constexpr SlotRange binary_slots{branch_slots.first, branch_slots.size + breakpoint_slots.size};

// Zeroed memory of which only the pages in use cost anything, and in which LeakSanitizer looks for no
// pointers. It works before any constructor has run, and ends the process if it fails.
void* map_sparse(std::size_t bytes);

class Hits {
 public:
  // Comes before all else. The point table calls it.
  void reserve(std::uint32_t slot_count);
  std::uint32_t slot_count() const { return slot_count_; }

  // Safe in a signal handler. Returns whether the slot had never been hit, or has been forgotten since.
  [[gnu::always_inline]] bool record(std::uint32_t slot) {
    const std::uint32_t before = counters_[slot]++;
    if (__builtin_expect(before > cleared, 1)) return false;
    const std::uint32_t position = touched_count_;
    counters_[slot] = cleared + 1;
    touched_[position] = slot;
    touched_count_ = position + (position + 1 < max_touched ? 1 : 0);
    return before == never_hit;
  }

  std::span<const std::uint32_t> touched() const { return {touched_, touched_count_}; }
  std::uint32_t count(std::uint32_t slot) const {
    const std::uint32_t counter = counters_[slot];
    return counter == never_hit ? 0 : counter - cleared;
  }

  // Reading and clearing in one pass: take each touched slot, then drop that many.
  std::uint32_t take(std::uint32_t slot) {
    const std::uint32_t counter = counters_[slot];
    counters_[slot] = cleared;
    return counter - cleared;
  }
  void drop_touched(std::size_t taken) {
    if (touched_count_ == taken) touched_count_ = 0;
  }

  // Clears the slots that were first touched after these.
  void keep_first(std::size_t kept) { reset_after(kept, clears_to_); }
  void clear() { keep_first(0); }

  // The same as clear(), and record() takes these slots for new ones again.
  void forget() { reset_after(0, never_hit); }
  void forget_whenever_clearing() { clears_to_ = never_hit; }

 private:
  static constexpr std::uint32_t max_touched = 1U << 22;

  // A counter tells as well whether its slot is new, so that finding out touches no more memory.
  static constexpr std::uint32_t never_hit = 0;
  static constexpr std::uint32_t cleared = 1;

  void reset_after(std::size_t kept, std::uint32_t value) {
    const std::uint32_t end = touched_count_;
    if (kept >= end) return;
    for (std::size_t i = kept; i < end; ++i) counters_[touched_[i]] = value;
    touched_count_ = static_cast<std::uint32_t>(kept);
  }

  std::uint32_t* counters_ = nullptr;
  std::uint32_t* touched_ = nullptr;
  std::uint32_t touched_count_ = 0;
  std::uint32_t slot_count_ = 0;
  std::uint32_t clears_to_ = cleared;
};

[[gnu::visibility("hidden")]] extern Hits hits;

}  // namespace coppice::detail
