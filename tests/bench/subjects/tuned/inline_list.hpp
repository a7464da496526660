// A list of integers that keeps short contents in place and spills to the heap.
//
// Domain: 0..32 operations. Values are any 64-bit value. Indices are any 8-bit
// value and are taken modulo the current length. Operations that need an
// element do nothing on an empty list. Longer sequences hold vacuously.
// Property: the list always has the same contents as a std::vector.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <variant>
#include <vector>

namespace subjects::inline_list {

struct Push {
  std::uint64_t value;
};
struct Pop {};
struct Set {
  std::uint8_t index;
  std::uint64_t value;
};
struct Compact {};
using Op = std::variant<Push, Pop, Set, Compact>;

struct Input {
  std::vector<Op> ops;
};

class InlineList {
 public:
  explicit InlineList(bool planted) : planted_(planted) {}

  std::size_t size() const {
    if (spilled_) return heap_.size();
    std::size_t count = 0;
    while (count < slots_.size() && slots_[count] != kVacant) ++count;
    return count;
  }
  std::uint64_t at(std::size_t index) const { return spilled_ ? heap_[index] : slots_[index]; }

  void push(std::uint64_t value) {
    if (size() == slots_.size() || value >= kFirstReserved) spill();
    if (spilled_)
      heap_.push_back(value);
    else
      slots_[size()] = value;
  }
  void pop() {
    if (spilled_)
      heap_.pop_back();
    else
      slots_[size() - 1] = kVacant;
  }
  void set(std::size_t index, std::uint64_t value) {
    if (value >= kFirstReserved) spill();
    (spilled_ ? heap_[index] : slots_[index]) = value;
  }
  // Gives the heap block back when the contents fit in place again.
  void compact() {
    if (!spilled_ || heap_.size() > slots_.size()) return;
    const std::uint64_t largest_inline = planted_ ? kFirstReserved : kFirstReserved - 1;
    for (std::uint64_t value : heap_)
      if (value > largest_inline) return;
    slots_.fill(kVacant);
    for (std::size_t i = 0; i < heap_.size(); ++i) slots_[i] = heap_[i];
    heap_.clear();
    spilled_ = false;
  }

 private:
  static constexpr std::uint64_t kFirstReserved = UINT64_MAX - 3;
  static constexpr std::uint64_t kVacant = kFirstReserved;

  void spill() {
    if (spilled_) return;
    heap_.assign(slots_.begin(), slots_.begin() + static_cast<std::ptrdiff_t>(size()));
    spilled_ = true;
  }

  std::array<std::uint64_t, 3> slots_{kVacant, kVacant, kVacant};
  std::vector<std::uint64_t> heap_;
  bool spilled_ = false;
  bool planted_;
};

inline bool holds(const Input& input, bool planted = true) {
  if (input.ops.size() > 32) return true;
  InlineList list(planted);
  std::vector<std::uint64_t> model;
  for (const Op& op : input.ops) {
    if (const auto* push = std::get_if<Push>(&op)) {
      list.push(push->value);
      model.push_back(push->value);
    } else if (std::holds_alternative<Compact>(op)) {
      list.compact();
    } else if (model.empty()) {
      continue;
    } else if (const auto* set = std::get_if<Set>(&op)) {
      list.set(set->index % model.size(), set->value);
      model[set->index % model.size()] = set->value;
    } else {
      list.pop();
      model.pop_back();
    }
    if (list.size() != model.size()) return false;
    for (std::size_t i = 0; i < model.size(); ++i)
      if (list.at(i) != model[i]) return false;
  }
  return true;
}

}  // namespace subjects::inline_list
