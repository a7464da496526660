// A column of spreadsheet cells, recalculated on demand and only as far as something has changed.
//
// Domain: 0..64 operations. Cells and references are 0..63 (taken modulo 64); numbers are any 8-bit value.
// A reference to anything but an earlier cell reads as 0. Longer sequences hold vacuously.
// Property: reading a cell gives what calculating the whole column afresh gives.
#pragma once

#include <array>
#include <cstdint>
#include <variant>
#include <vector>

namespace subjects::spreadsheet {

struct Number {
  std::uint8_t value;
};
struct Sum {
  std::uint8_t left, right;
};
struct If {
  std::uint8_t condition, then, otherwise;
};
using Formula = std::variant<Number, Sum, If>;

struct Write {
  std::uint8_t cell;
  Formula formula;
};
struct Read {
  std::uint8_t cell;
};
using Op = std::variant<Write, Read>;

struct Input {
  std::vector<Op> ops;
};

inline constexpr int kCells = 64;

template <class Fetch>
std::uint64_t evaluate(const Formula& formula, int cell, Fetch fetch) {
  const auto at = [&](int other) -> std::uint64_t {
    return other % kCells < cell ? fetch(other % kCells) : 0;
  };
  if (const auto* number = std::get_if<Number>(&formula)) return number->value;
  if (const auto* choice = std::get_if<If>(&formula))
    return at(at(choice->condition) != 0 ? choice->then : choice->otherwise);
  const Sum& sum = std::get<Sum>(formula);
  const std::uint64_t left = at(sum.left);
  return left + at(sum.right);
}

class Sheet {
 public:
  explicit Sheet(bool planted) : planted_(planted) {}

  void write(int index, const Formula& formula) {
    cells_[index].formula = formula;
    cells_[index].edited = true;
    ++revision_;
  }
  std::uint64_t read(int index) {
    Cell& cell = cells_[index];
    if (cell.checked_at == revision_) return cell.value;
    if (cell.edited || sources_changed(cell)) recalculate(cell, index);
    cell.edited = false;
    cell.checked_at = revision_;
    return cell.value;
  }

 private:
  struct Cell {
    Formula formula;
    std::uint64_t value = 0;
    std::vector<int> sources;  // The cells that the last calculation read, in order.
    int checked_at = 0, changed_at = 0;
    bool edited = false;
  };

  bool sources_changed(const Cell& cell) {
    for (int source : cell.sources) {
      read(source);
      if (cells_[source].changed_at > cell.checked_at) return true;
    }
    return false;
  }
  void recalculate(Cell& cell, int index) {
    std::vector<int> sources;
    const std::uint64_t value = evaluate(cell.formula, index, [&](int source) {
      sources.push_back(source);
      return read(source);
    });
    if (!planted_ || cell.edited || value != cell.value) cell.sources.swap(sources);
    if (value == cell.value) return;  // Its dependants stay valid.
    cell.value = value;
    cell.changed_at = revision_;
  }

  std::array<Cell, kCells> cells_{};
  int revision_ = 0;
  bool planted_;
};

inline bool holds(const Input& input, bool planted = true) {
  if (input.ops.size() > 64) return true;
  Sheet sheet(planted);
  std::array<Formula, kCells> formulas{};
  for (const Op& op : input.ops) {
    if (const auto* write = std::get_if<Write>(&op)) {
      sheet.write(write->cell % kCells, write->formula);
      formulas[write->cell % kCells] = write->formula;
      continue;
    }
    const int wanted = std::get<Read>(op).cell % kCells;
    std::array<std::uint64_t, kCells> values{};
    for (int cell = 0; cell <= wanted; ++cell)
      values[cell] = evaluate(formulas[cell], cell, [&](int source) { return values[source]; });
    if (sheet.read(wanted) != values[wanted]) return false;
  }
  return true;
}

}  // namespace subjects::spreadsheet
