#pragma once

#include <compare>

namespace coppice::detail {

// In a source file, as debug information counts: from 1, and columns in bytes.
struct Position {
  int line = 0;
  int column = 0;

  auto operator<=>(const Position&) const = default;
};

struct SourceRange {
  Position begin;
  Position end;  // Exclusive.

  bool holds(Position position) const { return begin <= position && position < end; }
};

}  // namespace coppice::detail
