// The basic blocks of the user's functions in all modules, with their lines and how many inputs ran them.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "runner/binary/line_map.hpp"
#include "runner/coverage/replayed_hits.hpp"
#include "runner/coverage/source_coverage.hpp"

namespace coppice::detail {

class CodeGraph {
 public:
  explicit CodeGraph(std::string top) : top_(std::move(top)) {}

  // `watched` limits breakpoints to these blocks, unless it is empty. Throws Error.
  void add_module(const std::string& path, PointKind kind, const std::vector<std::uint64_t>& watched,
                  const ModuleHits& hits);

  std::map<std::string, FileCoverage> files() const;
  std::vector<Blocker> blockers() const;

 private:
  class ModuleReader;

  struct Line {
    const std::string* file;
    int number;
    std::uint64_t inputs = 0;
    bool is_observed = false;
  };

  struct Block {
    std::uint64_t inputs = 0;
    std::vector<std::size_t> lines;  // In the order of its code.
    std::vector<std::size_t> successors;
    std::vector<std::size_t> callees;  // Their first blocks.
    std::optional<ClosestOperands> closest;
  };

  struct File {
    std::map<int, std::size_t> lines;
    std::map<int, FunctionCoverage> functions;
  };

  std::size_t count_lines_behind(const Block& branch) const;

  std::string top_;
  std::map<std::string, File> files_;
  std::vector<Line> lines_;
  std::vector<Block> blocks_;
};

}  // namespace coppice::detail
