// What a search counts by name. One worker's counts add to another's.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "machine/rule_tally.hpp"

namespace coppice::detail {

struct LabelCount {
  std::uint64_t executions = 0;
  double required_share = 0;
};

struct TechniqueCount {
  std::uint64_t uses = 0;
  std::uint64_t finds = 0;
};

struct SearchCounts {
  std::map<std::string, std::uint64_t> discards;   // By "file:line: what rejected it".
  std::vector<std::uint64_t> aim_runs;             // The executions that hit each point that is aimed at.
  std::map<std::string, std::uint64_t> keyframes;  // Executions in which each was true.
  std::map<std::string, LabelCount> labels;
  std::map<std::string, double> targets;  // The best score of each.
  std::map<std::string, TechniqueCount> techniques;
  RuleTallies rules;
  std::vector<std::string> omissions;  // What the derives of its generators leave out.
  bool is_exhaustive = false;          // Every input has run, and the body seems to be deterministic.

  void add(const SearchCounts& more);
};

}  // namespace coppice::detail
