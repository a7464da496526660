// From a text to its derivation, for any grammar: ambiguous, left-recursive or with empty parts.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tree/shape.hpp"

namespace coppice::detail {

struct Parse {
  std::optional<Node> tree;
  bool gave_up = false;      // It would take too long or be too deep, so the text may yet be in the language.
  std::size_t furthest = 0;  // The bytes that could be read.
};

// `shape` is a sentence or a part of one.
Parse parse(const Shape& shape, std::string_view text);

// As if `sequence` had other bounds.
Parse parse_run(const Shape& sequence, std::string_view text, std::uint64_t low, std::uint64_t high);

}  // namespace coppice::detail
