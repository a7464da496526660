// Maps changed source lines to the coverage points that show when they have run.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace coppice::detail {

struct LineSpan {
  int first = 0;
  int last = 0;  // Inclusive.
};

// By absolute path.
using LinesByFile = std::map<std::string, std::vector<LineSpan>>;

// A point is an ELF virtual address.
enum class PointKind {
  compiler,   // The return address of a call to __sanitizer_cov_trace_pc_guard or __sanitizer_cov_trace_pc.
  breakpoint  // The start of a basic block.
};

struct LinePoints {
  std::string file;  // As the caller spelled it.
  int line = 0;
  bool has_code = false;  // False for a comment or a declaration, and for code that the compiler removed.

  // A hit of any one means that the line ran. Empty for code that no point observes.
  std::vector<std::uint64_t> points;
};

struct LineMap {
  std::optional<std::string> unavailable;  // Why the module cannot be mapped, with the remedy.

  // Every changed line of the files that this module was built from, by file and line.
  std::vector<LinePoints> lines;

  // The points that come near, in ascending order. Each point is listed only at its nearest.
  std::vector<std::uint64_t> same_function;
  std::vector<std::uint64_t> callers;  // Of the functions in this module that call a changed one directly.
};

// Throws Error when the module cannot be read.
LineMap map_changed_lines(const std::string& module_path, const LinesByFile& changed, PointKind kind);

}  // namespace coppice::detail
