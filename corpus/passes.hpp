// What passed in a run in which something else failed. If that failure is accepted as known, and one of these
// inputs fails later, the bug is another.
#pragma once

#include <string>
#include <vector>

#include "base/revision.hpp"

namespace coppice::detail {

class Database;

struct Passes {
  Revision revision;                 // Without uncommitted changes.
  std::string shape;                 // The trees mean the same only for the same.
  std::vector<std::string> failing;  // The hashes of the failures, and the marks of their trees.
  std::vector<std::string> marks;    // Of the trees that passed.
  std::vector<std::string> samples;  // Those of them that the corpus does not keep.
};

class PassTable {
 public:
  explicit PassTable(Database& database) : database_(database) {}

  // Replaces those of the same branch and build.
  void save(const PropertyKey& key, const Build& build, const Passes& passes);
  std::vector<Passes> of(const PropertyKey& key, const Build& build) const;

 private:
  Database& database_;
};

}  // namespace coppice::detail
