// Finds a repository and reads its branches and commits.
#include "corpus/repository.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "corpus/ci_variables.hpp"

namespace coppice::detail {
namespace {

// Keeps a walk within some tens of milliseconds. Outcomes on older commits count as off the ancestry.
constexpr std::size_t max_ancestors = 3000;

// A hook that runs the tests inherits these, and they would lead away from the repository that was asked for.
constexpr const char* hook_variables =
    "GIT_DIR GIT_WORK_TREE GIT_COMMON_DIR GIT_INDEX_FILE GIT_OBJECT_DIRECTORY GIT_DIFF_OPTS";

std::string variable_text(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

std::string real_folder(const std::filesystem::path& path) {
  std::error_code missing;
  return std::filesystem::canonical(path, missing).string();
}

// A linked worktree names its git directory in a file, and that names the common one in another.
std::string folder_named_in(const std::filesystem::path& file, std::string_view label) {
  std::error_code missing;
  if (!std::filesystem::is_regular_file(file, missing)) return "";
  const std::string text = read_small_text(file).value_or("");
  if (text.empty() || !text.starts_with(label)) return "";
  return real_folder(file.parent_path() / trimmed(text.substr(label.size())));
}

bool is_ours(const std::string& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && status.st_uid == geteuid();
}

std::string short_branch_name(std::string_view name) {
  for (const std::string_view prefix : {"refs/heads/", "refs/remotes/", "origin/", "upstream/"}) {
    if (name.starts_with(prefix)) name.remove_prefix(prefix.size());
  }
  return std::string(name);
}

// `git merge-base` finds none in the usual checkout of a pull request, which is one commit deep.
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

ProgramResult Repository::git(std::vector<std::string> words, std::string_view input,
                              std::string_view setup) const {
  words.insert(words.begin(), {"git", "-C", directory_});
  // A partial clone must not go to the network because a test ran.
  return run_in_shell(
      concat("unset ", hook_variables, "; export GIT_NO_LAZY_FETCH=1; ", setup, shell_command(words)), input);
}

const std::string& Repository::ask(const std::vector<std::string>& words, std::string_view input) const {
  const auto [answer, is_new] = answers_->try_emplace(concat(join(words, " "), input));
  if (is_new && is_open()) answer->second = trimmed(git(words, input).output);
  return answer->second;
}

Repository Repository::discover(const std::string& directory) {
  Repository repository;
  std::filesystem::path top = real_folder(directory);
  if (top.empty()) return repository;
  const auto has_git_dir = [](const std::filesystem::path& folder) {
    std::error_code unreadable;
    return std::filesystem::exists(folder / ".git", unreadable) &&
           !std::filesystem::is_empty(folder / ".git", unreadable);
  };
  while (top != top.root_path() && !has_git_dir(top)) top = top.parent_path();
  const bool is_checkout = has_git_dir(top);
  if (!is_checkout) top = real_folder(directory);  // It may still be a bare repository.

  repository.directory_ = top;
  const ProgramResult found =
      repository.git({"rev-parse", "--git-dir", "--git-common-dir", "--show-toplevel"});
  if (const std::vector<std::string_view> folders = lines_of(found.output); folders.size() >= 2) {
    repository.git_dir_ = real_folder(top / folders[0]);
    repository.common_dir_ = real_folder(top / folders[1]);
    if (folders.size() > 2) repository.directory_ = repository.work_dir_ = real_folder(folders[2]);
    return repository;
  }
  repository.directory_.clear();
  if (is_checkout) repository.note_refusal(top, found);
  return repository;
}

// The database is no less there because git is missing, or too old for this repository.
void Repository::note_refusal(const std::string& top, const ProgramResult& refusal) {
  std::string reason(trimmed(refusal.errors));
  std::erase(reason, '\t');
  std::ranges::replace(reason, '\n', ' ');
  problem_ =
      concat("git cannot open ", printable(top), ", so there is no history: ",
             refusal.status == program_not_found ? "git is not on PATH; install it" : printable(reason));

  std::error_code missing;
  const std::string entry = top + "/.git";
  const std::string git_dir =
      std::filesystem::is_directory(entry, missing) ? real_folder(entry) : folder_named_in(entry, "gitdir:");
  const std::string named = git_dir.empty() ? "" : folder_named_in(git_dir + "/commondir", "");
  const std::string common_dir = named.empty() ? git_dir : named;
  if (is_ours(top) && is_ours(git_dir)) {
    git_dir_ = git_dir;
    common_dir_ = common_dir;
  } else {
    withheld_dir_ = common_dir.empty() ? entry : common_dir;
  }
}

std::string Repository::branch() const {
  if (!is_open()) return "";
  constexpr std::string_view heads = "refs/heads/";
  const std::string& head = ask({"symbolic-ref", "--quiet", "HEAD"});
  if (head.starts_with(heads)) return head.substr(heads.size());
  for (const char* variable : branch_variables) {
    if (const std::string name = variable_text(variable); !name.empty()) return short_branch_name(name);
  }
  return "";
}

std::vector<std::string> Repository::resolve(const std::vector<std::string>& names) const {
  std::string requests;
  for (const std::string& name : names) requests += name.substr(0, name.find('\n')) + "^{commit}\n";
  std::vector<std::string> commits;
  for (const std::string_view line : lines_of(ask({"cat-file", "--batch-check=%(objectname)"}, requests)))
    commits.emplace_back(line.find(' ') == std::string_view::npos ? line : "");  // Or "<name> missing".
  commits.resize(names.size());
  return commits;
}

std::string Repository::subject(const std::string& commit) const {
  const std::string& text =
      ask({"rev-list", "--max-count=1", "--format=%s", "--end-of-options", commit, "--"});
  const std::size_t heading_end = text.find('\n');
  return heading_end != std::string::npos ? text.substr(heading_end + 1) : "";
}

std::vector<Ancestor> Repository::ancestry(const std::string& commit) const {
  if (!is_open() || commit.empty()) return {};
  // Only the raw header names the parents that a shallow clone lacks. The message below it is indented.
  std::unordered_map<std::string_view, std::vector<std::string_view>> parents;
  std::unordered_map<std::string_view, std::size_t> children_left;
  std::string_view child;
  for (const std::string_view line : lines_of(ask({"rev-list", concat("--max-count=", max_ancestors),
                                                   "--pretty=raw", "--end-of-options", commit, "--"}))) {
    const std::string_view hash = line.substr(line.find(' ') + 1);
    if (line.starts_with("commit ")) child = hash;
    if (!line.starts_with("parent ")) continue;
    parents[child].push_back(hash);
    ++children_left[hash];
  }
  std::vector<Ancestor> ordered{{commit, {}}};
  std::unordered_map<std::string_view, std::size_t> positions;
  const auto parents_of = [&](const Ancestor& ancestor) {
    const auto found = parents.find(ancestor.commit);
    return found != parents.end() ? found->second : std::vector<std::string_view>();
  };
  for (std::size_t next = 0; next < ordered.size(); ++next) {
    for (const std::string_view parent : parents_of(ordered[next])) {
      if (--children_left[parent] > 0) continue;
      positions[parent] = ordered.size();
      ordered.push_back({std::string(parent), {}});
    }
  }
  for (Ancestor& ancestor : ordered) {
    for (const std::string_view parent : parents_of(ancestor)) {
      if (positions.contains(parent)) ancestor.parents.push_back(positions[parent]);
    }
  }
  return ordered;
}

std::optional<Base> Repository::base() const {
  if (!is_open()) return std::nullopt;
  // Of a branch and its remote namesake, either may lag. The one that shares more with HEAD is the base.
  const auto named = [&](const std::string& name, const char* origin) {
    Base base{short_branch_name(name), origin, "", ""};
    const std::vector<std::string> commits = resolve({"HEAD", name, "refs/remotes/origin/" + base.branch});
    for (const std::string& tip : {commits[1], commits[2]}) {
      if (tip.empty() || tip == base.commit) continue;
      const std::string shared = find_merge_base(*this, commits[0], tip);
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
      short_branch_name(ask({"symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"}));
  for (const char* name : {remote_default.c_str(), "main", "master", "trunk", "develop"}) {
    if (*name == '\0') continue;
    if (Base base = named(name, "the default branch"); !base.commit.empty()) return base;
  }
  return std::nullopt;
}

}  // namespace coppice::detail
