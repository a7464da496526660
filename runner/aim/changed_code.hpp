// The lines that changed since the merge base, as coverage points of one test binary.
#pragma once

#include <string>
#include <vector>

#include "runner/aim/line_reach.hpp"
#include "runner/binary/line_map.hpp"
#include "runner/project/archive.hpp"
#include "runner/source/edits.hpp"
#include "session/session.hpp"

namespace coppice::detail {

// A line of source in one module.
struct CodeLine : LinePoints {
  std::string module;  // Absolute.
};

struct ChangedCode {
  std::string work_dir;
  Edits edits;
  std::vector<AimPoint> aim;
  std::vector<CodeLine> lines;
  std::vector<CodeLine> uses;         // Of changed names.
  std::vector<CodeLine> surrounding;  // All the lines of the changed functions.
  std::vector<std::string> words;     // For the search's dictionary.
  LineReach unreached;                // As it stands before anything has run.
  std::vector<std::string> problems;  // Why some or all of the code cannot be aimed at.
  bool lacks_base = false;            // The clone is too shallow to tell what changed.

  LineReach reach_of(const ReachedCode& marks) const;
};

// Worked out once for each binary, whose properties share it.
const ChangedCode& changed_code(const TestBinary& binary, const SessionOptions& options,
                                std::span<const OpenedLibrary> opened, Archive& archive);

// The points of the mapped lines as targets, and those that come near them.
void add_aim(std::vector<AimPoint>& aim, const std::string& module, const LineMap& map);

}  // namespace coppice::detail
