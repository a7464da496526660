// Maps changed source lines to the coverage points that show when they have run.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "coverage/modules.hpp"
#include "runner/source/position.hpp"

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

  // So does any instruction here, in blocks without a point. A run that fails there reaches no later point.
  std::vector<AddressRange> unobserved{};
};

struct LineMap {
  std::optional<std::string> unavailable;  // Why the module cannot be mapped, with the remedy.

  // Every changed line of the files that this module was built from, by file and line.
  std::vector<LinePoints> lines;
  std::vector<LinePoints> surrounding;  // Likewise, the lines that were asked for as such.

  // The points that show a run to be only a few branches away, with their number. They may be listed again.
  std::map<std::uint64_t, int> approaches;

  // The points that come near, in ascending order. Each point is listed only at its nearest.
  std::vector<std::uint64_t> same_function;
  std::vector<std::uint64_t> callers;  // Of the functions in this module that call a changed one directly.
};

// Throws Error when the module cannot be read.
LineMap map_changed_lines(const std::string& module_path, const LinesByFile& changed, PointKind kind,
                          const LinesByFile& surrounding = {});

struct SourceRegion {
  std::string file;  // Absolute.
  SourceRange range;
};

// The same for compiler coverage and exact places, with one of `lines` for each region.
LineMap map_regions(const std::string& module_path, const std::vector<SourceRegion>& regions);

// For each region, whether any of its code may have run, given the points that were hit in ascending order.
std::vector<bool> may_have_run(const std::string& module_path, const std::vector<SourceRegion>& regions,
                               const std::vector<std::uint64_t>& hits);

}  // namespace coppice::detail
