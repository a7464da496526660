// What Coppice asks of git. Nothing here throws or writes: without a usable repository, every answer is
// empty and the run carries on without history.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "corpus/revision.hpp"

struct git_repository;

namespace coppice::detail {

struct Ancestor {
  std::string commit;
  std::vector<std::size_t> parents;  // Positions in the same ancestry, all after this one.
};

// The branch that a pull request targets.
struct Base {
  std::string branch;      // Without its remote: "main".
  std::string origin;      // The variable that named it, or "the default branch".
  std::string commit;      // Its tip. Empty when this clone lacks the ref.
  std::string merge_base;  // Empty when no common commit is in this clone.
};

struct LineRange {
  int first = 0;
  int last = 0;  // Inclusive.

  bool operator==(const LineRange&) const = default;
};

using ChangedLines = std::map<std::string, std::vector<LineRange>>;  // By absolute path, free of symlinks.

bool is_source_file(const std::string& path);  // Of C or C++, by its extension.

class Repository {
 public:
  Repository() = default;  // No repository.
  static Repository discover(const std::string& directory);

  bool is_open() const { return handle_ != nullptr; }
  // Why there is no history although there is a repository, with the remedy. Otherwise empty.
  const std::string& problem() const { return problem_; }

  // Absolute, with no closing slash. The last two are also known for a repository of an unreadable format.
  const std::string& work_dir() const { return work_dir_; }
  const std::string& git_dir() const { return git_dir_; }        // Of this worktree.
  const std::string& common_dir() const { return common_dir_; }  // Of all worktrees.

  // Looks at every tracked file, so ask once. Untracked files do not count as changes. `changes` is
  // "unknown" where the index cannot be read (a split or sparse one).
  Revision revision() const;

  // On a detached head, the branch that the CI system says it is building.
  std::string branch() const;

  // The first line of a commit's message. Empty when this clone lacks the commit.
  std::string subject(const std::string& commit) const;

  // `commit` and its newest ancestors, children before parents. In a shallow clone it ends with the
  // commits that are named as parents but absent.
  std::vector<Ancestor> ancestry(const std::string& commit) const;

  // Whether `commit` is what committing `earlier`'s uncommitted changes gave, new files aside.
  bool commits_changes(const std::string& commit, const Revision& earlier) const;

  // From COPPICE_BASE, else the usual CI variables, else the default branch.
  std::optional<Base> base() const;

  // The lines of the work tree that differ from `commit`, submodules and untracked sources included. A
  // deletion counts as a change of the lines on both sides of it.
  ChangedLines changed_lines(const std::string& commit) const;

 private:
  std::shared_ptr<git_repository> handle_;
  std::string problem_;
  std::string work_dir_;
  std::string git_dir_;
  std::string common_dir_;
};

}  // namespace coppice::detail
