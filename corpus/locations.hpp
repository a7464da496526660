// Where the database lives, and where this checkout built its targets.
#pragma once

#include <optional>
#include <string>

#include "corpus/repository.hpp"

namespace coppice::detail {

// In the git common directory; without one, in `build_dir`, the top of the build tree.
std::string default_database_path(const Repository& repository, const std::string& build_dir);

// False only where there is certainly none: a folder that cannot be entered may hold one.
bool may_hold_database(const std::string& path);

// Throws Error when the default database may be in a repository that cannot be used.
void require_reachable_database(const Repository& repository);

// The existing default database for a command that is given no binary. Without git, it is sought in the
// build tree that holds `directory`, or directly under it or a CMake project above it.
std::optional<std::string> find_database(const Repository& repository, const std::string& directory);

struct TargetLocation {
  std::string target;
  std::string binary;
  std::string examples_root;
  std::string source_dir;
  std::string build_dir;
};

// These paths get executed and written to, so they stay out of the database, which may come from anywhere.
class TargetLocations {
 public:
  // Kept in the worktree's own git directory; without one, beside `database_path`.
  TargetLocations(const Repository& repository, const std::string& database_path);

  void remember(const TargetLocation& location) const;  // Throws Error when it cannot be written.
  std::optional<TargetLocation> find(const std::string& target) const;

 private:
  std::string path_of(const std::string& target) const;

  std::string folder_;
};

}  // namespace coppice::detail
