// Which of the changed lines of code were run, by one property or by several together.
#pragma once

#include <map>
#include <set>
#include <string>

#include "base/json.hpp"
#include "corpus/runs.hpp"

namespace coppice::detail {

// Paths are relative to the top of the work tree. They may come from any database, so they are only shown.
struct LineReach {
  std::string base;  // The branch.
  std::string merge_base;
  std::map<std::string, std::map<int, bool>> files;  // Whether each line was run.
  std::set<std::string> absent;                      // Changed sources that no test binary holds.
  bool cut_short = false;                            // A failure or a signal ended a search early.

  // Both give an empty one for what is missing or malformed.
  static LineReach from_json(const Json& changes);
  static LineReach of_run(const RunRecord& run);
  Json to_json() const;

  bool empty() const { return files.empty() && absent.empty(); }
  std::size_t line_count() const;
  std::size_t run_count() const;

  void mark_run(const std::string& file, int line);  // Ignores a line that did not change.
  void add(const LineReach& other);                  // Ignores one with another merge base.

  std::string list_missed(std::size_t max_spans) const;  // "a.cpp:3-5, 9; b.cpp:1, and 4 more"
};

}  // namespace coppice::detail
