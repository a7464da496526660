// Opens a repository and reads its branches and commits.
#include "corpus/repository.hpp"

#include <array>
#include <cstdlib>
#include <filesystem>
#include <queue>
#include <unordered_map>
#include <unordered_set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "corpus/ci_variables.hpp"
#include "corpus/git_handles.hpp"

namespace coppice::detail {
namespace {

// Keeps a walk within some tens of milliseconds. Outcomes on older commits count as off the ancestry.
constexpr std::size_t max_ancestors = 3000;

std::string variable_text(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void initialise_libgit2() {
  [[maybe_unused]] static const int once = [] {
    git_libgit2_init();
    // These do not change how commits are read, but libgit2 refuses a repository that names them.
    std::array extensions{"partialclone", "worktreeconfig", "preciousobjects"};
    return git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions.data(), extensions.size());
  }();
}

std::string real_folder(const std::filesystem::path& path) {
  std::error_code missing;
  return std::filesystem::canonical(path, missing).string();
}

std::string discover_git_dir(const std::string& directory) {
  git_buf found{};
  if (git_repository_discover(&found, directory.c_str(), /*across_fs=*/1, nullptr) != 0) return "";
  std::string folder = real_folder(found.ptr);
  git_buf_dispose(&found);
  return folder;
}

// A linked worktree names the common directory in a file.
std::string common_dir_of(const std::string& git_dir) {
  try {
    return real_folder(std::filesystem::path(git_dir) / trimmed(read_file(git_dir + "/commondir", 4096)));
  } catch (const Error&) {
    return git_dir;
  }
}

std::string short_branch_name(std::string_view name) {
  for (const std::string_view prefix : {"refs/heads/", "refs/remotes/", "origin/", "upstream/"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return std::string(name);
}

std::string symbolic_target(git_repository* repository, const char* name) {
  if (repository == nullptr) return "";
  const auto reference = git_make(git_reference_lookup, repository, name);
  const char* target = reference ? git_reference_symbolic_target(reference.get()) : nullptr;
  return target != nullptr ? target : "";
}

using ParentsByCommit = std::unordered_map<std::string, std::vector<std::string>>;

// libgit2's own walk gives up in a shallow clone. Going by date keeps the newest when the bound is reached.
ParentsByCommit newest_commits(git_repository* repository, const std::string& tip) {
  ParentsByCommit parents;
  std::priority_queue<std::pair<git_time_t, std::string>> frontier;
  const auto visit = [&](const std::string& hash) {
    const auto [entry, is_new] = parents.try_emplace(hash);
    const auto commit = is_new ? commit_by_hash(repository, hash) : nullptr;
    if (!commit) return;
    for (unsigned n = 0; n < git_commit_parentcount(commit.get()); ++n) {
      entry->second.push_back(hash_text(*git_commit_parent_id(commit.get(), n)));
    }
    frontier.emplace(git_commit_time(commit.get()), hash);
  };
  visit(tip);
  while (!frontier.empty() && parents.size() < max_ancestors) {
    const std::vector<std::string>& next = parents.at(frontier.top().second);
    frontier.pop();
    for (const std::string& parent : next) visit(parent);
  }
  for (auto& [hash, list] : parents) {
    std::erase_if(list, [&](const std::string& parent) { return !parents.contains(parent); });
  }
  return parents;
}

std::string find_merge_base(const Repository& repository, const std::string& ours,
                            const std::string& theirs) {
  if (ours == theirs) return ours;
  std::unordered_set<std::string> shared;
  for (Ancestor& ancestor : repository.ancestry(theirs)) shared.insert(std::move(ancestor.commit));
  for (const Ancestor& ancestor : repository.ancestry(ours)) {
    if (shared.contains(ancestor.commit)) return ancestor.commit;
  }
  return "";
}

}  // namespace

Repository Repository::discover(const std::string& directory) {
  initialise_libgit2();
  Repository repository;
  const std::string git_dir = discover_git_dir(directory);
  if (git_dir.empty()) return repository;

  auto handle = git_make(git_repository_open_ext, directory.c_str(), GIT_REPOSITORY_OPEN_CROSS_FS, nullptr);
  if (handle) {
    if (const char* folder = git_repository_workdir(handle.get())) repository.work_dir_ = real_folder(folder);
    repository.handle_ = std::move(handle);
  } else {
    const std::string reason = git_error_last() != nullptr ? git_error_last()->message : "no reason given";
    repository.problem_ = concat("libgit2 cannot open ", printable(git_dir), ": ");
    // libgit2 words it in the second way when that setting is absent.
    if (reason.find("not owned") != std::string::npos || reason.find("safe.directory") != std::string::npos) {
      // Git distrusts such a directory, so nothing is kept in it or read from it either.
      repository.problem_ +=
          "it belongs to another user; to trust it, add its work tree to git's safe.directory";
      return repository;
    }
    repository.problem_ += printable(reason) + "; history needs a clone with SHA-1 objects and refs in files";
  }
  repository.git_dir_ = git_dir;
  repository.common_dir_ = common_dir_of(git_dir);
  return repository;
}

std::string Repository::branch() const {
  if (!is_open()) return "";
  constexpr std::string_view heads = "refs/heads/";
  const std::string head = symbolic_target(handle_.get(), "HEAD");
  if (head.starts_with(heads)) return head.substr(heads.size());
  for (const char* variable : branch_variables) {
    if (const std::string name = variable_text(variable); !name.empty()) return short_branch_name(name);
  }
  return "";
}

std::string Repository::subject(const std::string& commit) const {
  const auto found = commit_by_hash(handle_.get(), commit);
  const char* summary = found ? git_commit_summary(found.get()) : nullptr;
  return summary != nullptr ? summary : "";
}

std::vector<Ancestor> Repository::ancestry(const std::string& commit) const {
  if (!is_open() || commit.empty()) return {};
  const ParentsByCommit parents = newest_commits(handle_.get(), commit);
  std::unordered_map<std::string_view, std::size_t> children_left;
  for (const auto& [hash, list] : parents) {
    for (const std::string& parent : list) ++children_left[parent];
  }
  std::vector<Ancestor> ordered{{commit, {}}};
  std::unordered_map<std::string_view, std::size_t> positions;
  for (std::size_t next = 0; next < ordered.size(); ++next) {
    for (const std::string& parent : parents.at(ordered[next].commit)) {
      if (--children_left[parent] > 0) continue;
      positions[parent] = ordered.size();
      ordered.push_back({parent, {}});
    }
  }
  for (Ancestor& ancestor : ordered) {
    for (const std::string& parent : parents.at(ancestor.commit))
      ancestor.parents.push_back(positions[parent]);
  }
  return ordered;
}

std::optional<Base> Repository::base() const {
  if (!is_open()) return std::nullopt;
  // Of a branch and its remote namesake, either may lag. The one that shares more with HEAD is the base.
  const auto named = [&](const std::string& name, const char* origin) {
    Base base{short_branch_name(name), origin, "", ""};
    const std::string head = resolve_commit(handle_.get(), "HEAD");
    for (const std::string& ref : {name, "refs/remotes/origin/" + base.branch}) {
      const std::string tip = resolve_commit(handle_.get(), ref);
      if (tip.empty() || tip == base.commit) continue;
      const std::string shared = find_merge_base(*this, head, tip);
      const bool is_newer = !shared.empty() && (base.merge_base.empty() ||
                                                find_merge_base(*this, shared, base.merge_base) != shared);
      if (base.commit.empty() || is_newer) {
        base.commit = tip;
        base.merge_base = shared;
      }
    }
    return base;
  };
  for (const char* variable : base_variables) {
    if (const std::string name = variable_text(variable); !name.empty()) return named(name, variable);
  }
  const std::string remote_default =
      short_branch_name(symbolic_target(handle_.get(), "refs/remotes/origin/HEAD"));
  for (const char* name : {remote_default.c_str(), "main", "master", "trunk", "develop"}) {
    if (*name == '\0') continue;
    if (Base base = named(name, "the default branch"); !base.commit.empty()) return base;
  }
  return std::nullopt;
}

}  // namespace coppice::detail
