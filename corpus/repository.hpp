// What Coppice asks of git. It runs the user's own, which alone knows every format and which repositories
// they trust. No question writes: without a usable repository, every answer is empty.
#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/revision.hpp"
#include "corpus/shell.hpp"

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

  bool is_open() const { return !directory_.empty(); }
  // Why there is no history although there is a repository, with the remedy. Otherwise empty.
  const std::string& problem() const { return problem_; }

  // Absolute, with no closing slash. The last two are also known for our own repository if git fails.
  const std::string& work_dir() const { return work_dir_; }
  const std::string& git_dir() const { return git_dir_; }        // Of this worktree.
  const std::string& common_dir() const { return common_dir_; }  // Of all worktrees.

  // In their place for another user's repository that git does not open, or a `.git` that leads nowhere.
  const std::string& withheld_dir() const { return withheld_dir_; }

  // `setup` is for the shell that starts it.
  ProgramResult git(std::vector<std::string> words, std::string_view input = {},
                    std::string_view setup = {}) const;

  // Looks at every tracked file, so ask once. Untracked files do not count as changes. `changes` is
  // "unknown" where the index or a file cannot be read.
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

  // The texts at `commit` of the sources that are among `changed`, or have been deleted since. A file that
  // was both renamed and changed counts as deleted.
  std::vector<std::string> sources_at(const std::string& commit, const ChangedLines& changed) const;

 private:
  void note_refusal(const std::string& top, const ProgramResult& refusal);
  const std::string& ask(const std::vector<std::string>& words,
                         std::string_view input = {}) const;                      // Only once.
  std::vector<std::string> resolve(const std::vector<std::string>& names) const;  // Empty for no commit.

  using Answers = std::map<std::string, std::string>;
  std::shared_ptr<Answers> answers_ = std::make_shared<Answers>();  // Copies share them.
  std::string directory_;                                           // Where git runs. Empty when it cannot.
  std::string problem_;
  std::string work_dir_;
  std::string git_dir_;
  std::string common_dir_;
  std::string withheld_dir_;
};

}  // namespace coppice::detail
