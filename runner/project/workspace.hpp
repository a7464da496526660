// The repository, database and builds around the current directory, for commands that are given no binary.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "corpus/base_history.hpp"
#include "corpus/locations.hpp"
#include "corpus/store.hpp"
#include "runner/project/database_choice.hpp"
#include "runner/system/command.hpp"
#include "session/test_binary.hpp"

namespace coppice::detail {

class Workspace {
 public:
  explicit Workspace(const Arguments& arguments);

  const Repository& repository() const { return repository_; }
  const Revision& revision();
  const History& history();
  const std::optional<BaseHistory>& base();

  bool has_database() const;  // Throws Error when there may be one that is out of reach.
  Store& store();             // Empty and in memory when there is no database yet.
  Store& store_for_adding();  // Creates the database.

  Failure failure(const std::string& id);
  FailureHistory history_of(const Failure& failure);

  // Absent without a base, and for a failure that does not fail here.
  std::optional<OnBase> standing_of(const Failure& failure, const FailureHistory& history);

  // What follows a printed command to make it use this database again.
  std::vector<std::string> database_flags() const;

  // Where to look for test binaries: the build tree that holds the current directory, or else the sources.
  const std::string& builds_root() const { return build_dir_.empty() ? top_ : build_dir_; }

  // Each throws Error when the target is nowhere to be found.
  TargetLocation location_of(const std::string& target) const;
  TargetLocation location_of(
      const Failure& failure);  // The build in which it last failed, or one of its kind.
  std::string examples_root_of(const std::string& target) const;

 private:
  std::optional<TargetLocation> remembered_location(const std::string& target) const;
  std::optional<TargetLocation> built_location(const std::string& target) const;

  DatabaseChoice choice_;
  Repository repository_;
  std::string top_;        // Of the sources.
  std::string build_dir_;  // The one that holds the current directory, if any does.
  std::string database_;   // Empty when there is no place for one.
  std::optional<Store> store_;
  std::optional<Revision> revision_;
  std::optional<History> history_;
  std::optional<BaseHistory> base_;
  bool base_was_sought_ = false;
};

TargetLocation target_location(const TestBinary& binary);

}  // namespace coppice::detail
