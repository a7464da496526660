// The lines that changed since the merge base, as coverage points of one test binary.
#pragma once

#include <string>
#include <vector>

#include "runner/aim/line_reach.hpp"
#include "runner/run/context.hpp"

namespace coppice::detail {

struct ChangedCode {
  struct Line {
    std::string file;  // Relative to `work_dir`.
    int number = 0;
    std::vector<std::size_t> places;  // In `aim`. A hit of any one means that the line ran.
  };

  std::string work_dir;
  std::vector<AimPoint> aim;
  std::vector<Line> lines;
  std::vector<std::size_t> same_function;  // The places of the other points of the changed functions.
  LineReach unreached;                     // As it stands before anything has run.
  std::vector<std::string> problems;       // Why some or all of the code cannot be aimed at.
};

// Worked out once for each binary, whose properties share it.
const ChangedCode& changed_code(const RunContext& context);

}  // namespace coppice::detail
