// What the stored inputs of some properties reach, in terms of the user's source.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "runner/project/database_choice.hpp"
#include "runner/project/workspace.hpp"
#include "session/test_binary.hpp"

namespace coppice::detail {

struct FunctionCoverage {
  std::string name;
  std::uint64_t inputs = 0;
};

// Only the lines that coverage observes are here. All instances of a template count as one.
struct FileCoverage {
  std::map<int, std::uint64_t> lines;         // How many inputs ran each.
  std::map<int, FunctionCoverage> functions;  // By first line.

  std::size_t lines_reached() const;
  std::size_t functions_reached() const;
};

struct ClosestOperands {
  std::string left;
  std::string right;
};

// A branch that inputs reach, with a way out that none takes.
struct Blocker {
  std::string file;
  int line = 0;
  std::uint64_t inputs = 0;
  std::size_t lines_behind = 0;  // Unreached ones, also in the functions that they call.
  std::optional<ClosestOperands> closest;
};

struct SourceCoverage {
  std::string top;  // Of the sources. Paths here are absolute, and are shown relative to it.
  std::uint64_t inputs = 0;
  std::map<std::string, FileCoverage> files;
  std::vector<Blocker> blockers;                         // Those that hide most come first.
  std::set<std::string> unlinked;                        // Functions of libraries that no test even links.
  std::map<std::string, std::vector<Json>> kept_inputs;  // Some of each `target.property`, if asked for.
  std::vector<std::string> problems;                     // Printable.

  std::size_t line_count() const;
  std::size_t lines_reached() const;
};

struct CoverageRequest {
  std::vector<TestBinary> binaries;
  std::optional<std::string> property;
  bool describes_inputs = false;
};

// Those that are built here, and those that the database has seen run elsewhere on this machine.
std::vector<TestBinary> test_binaries_of(Workspace& workspace, std::vector<std::string>& problems);

// Runs each stored input once, and changes nothing in the database. What cannot be run becomes a problem.
// Throws Error if no binary has the property.
SourceCoverage measure_coverage(const CoverageRequest& request, const Arguments& arguments);

}  // namespace coppice::detail
