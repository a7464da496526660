// Finds the machine code of given source lines in a module's line tables.
#pragma once

#include <string>
#include <vector>

#include "runner/binary/debug_info.hpp"
#include "runner/binary/line_map.hpp"

namespace coppice::detail {

struct LineCode {
  std::string file;
  int line = 0;
  std::vector<AddressRange> code;  // With what was inlined at the line.

  // Where each piece of it begins, and each statement that has none, with its column.
  std::vector<std::pair<int, std::uint64_t>> starts{};
};

// Every wanted line of the files that the module mentions, by file and line.
std::vector<LineCode> find_line_code(DebugInfo& info, const LinesByFile& wanted);

}  // namespace coppice::detail
