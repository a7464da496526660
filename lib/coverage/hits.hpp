// What the running execution has hit: a counter for each slot, and a list of the slots that were touched,
// so that reading and clearing cost in proportion to the execution and not to the program.
//
// Threads of the code under test race here. That can lose a hit, but never writes out of bounds.
#pragma once

#include <cstdint>
#include <span>
#include <utility>

namespace coppice::detail {

// Each kind of observation has its own range of slots. Within one, slots follow code addresses where
// they can, so that a small program touches few pages.
struct SlotRange {
  std::uint32_t first;
  std::uint32_t size;  // A power of two.

  constexpr std::uint32_t slot(std::uint64_t index) const {
    return first + static_cast<std::uint32_t>(index & (size - 1));
  }
  constexpr bool holds(std::uint32_t slot) const { return slot - first < size; }
};

constexpr SlotRange compiler_slots{0, 1U << 22};
constexpr SlotRange binary_slots{1U << 22, 1U << 20};  // BTS edges and breakpoint blocks.
constexpr SlotRange comparison_slots{5U << 20, 1U << 20};
constexpr SlotRange literal_slots{6U << 20, 1U << 19};  // A string literal was compared, or matched.
constexpr SlotRange signal_slots{13U << 19, 1U << 19};  // Key-frames, labels and the like.
constexpr std::uint32_t slot_count = 7U << 20;

class Hits {
 public:
  // Safe in a signal handler. Returns whether this is the execution's first hit of the slot.
  [[gnu::always_inline]] bool record(std::uint32_t slot) {
    if (__builtin_expect(counts_[slot]++ != 0, 1)) return false;
    const std::uint32_t position = touched_count_;
    touched_[position] = slot;
    touched_count_ = position + (position + 1 < max_touched ? 1 : 0);
    return true;
  }

  std::span<const std::uint32_t> touched() const { return {touched_, touched_count_}; }
  std::uint32_t count(std::uint32_t slot) const { return counts_[slot]; }

  // Reading and clearing in one pass: take each touched slot, then forget that many.
  std::uint32_t take(std::uint32_t slot) { return std::exchange(counts_[slot], 0); }
  void forget_touched(std::size_t taken) {
    if (touched_count_ == taken) touched_count_ = 0;
  }

  // Forgets the slots that were first touched after these.
  void keep_first(std::size_t kept) {
    const std::uint32_t end = touched_count_;
    if (kept >= end) return;
    for (std::size_t i = kept; i < end; ++i) counts_[touched_[i]] = 0;
    touched_count_ = static_cast<std::uint32_t>(kept);
  }
  void clear() { keep_first(0); }

 private:
  static constexpr std::uint32_t max_touched = 1U << 20;

  std::uint32_t touched_count_;
  std::uint32_t touched_[max_touched];
  std::uint32_t counts_[slot_count];
};

// Zero-initialised, so it works before any constructor has run.
[[gnu::visibility("hidden")]] extern Hits hits;

}  // namespace coppice::detail
