// The parts of Repository that compare files: uncommitted changes and changed lines.
#include <git2/sys/repository.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "corpus/git_handles.hpp"
#include "corpus/repository.hpp"

namespace coppice::detail {
namespace {

GitHandle<git_tree> tree_of_commit(git_repository* repository, const std::string& hash) {
  const auto commit = commit_by_hash(repository, hash);
  return commit ? git_make(git_commit_tree, commit.get()) : nullptr;
}

git_diff_options plain_diff_options() {
  git_diff_options options;
  git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
  options.context_lines = 0;
  options.ignore_submodules = GIT_SUBMODULE_IGNORE_UNTRACKED;
  return options;
}

// libgit2 takes the files that a sparse checkout leaves out for deleted.
bool is_left_out(git_repository* repository, const git_diff_delta& delta) {
  if (delta.status != GIT_DELTA_DELETED) return false;
  const auto index = git_make(git_repository_index, repository);
  const git_index_entry* entry = index ? git_index_get_bypath(index.get(), delta.old_file.path, 0) : nullptr;
  return entry != nullptr && (entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0;
}

// Even a patch between two trees reads the index, for attributes.
GitHandle<git_repository> open_without_index(const std::string& git_dir) {
  auto repository = git_make(git_repository_open, git_dir.c_str());
  if (repository) git_repository_set_index(repository.get(), git_make(git_index_new).get());
  return repository;
}

std::optional<Repository> submodule_at(const std::string& folder) {
  Repository submodule = Repository::discover(folder);
  if (submodule.work_dir() != folder) return std::nullopt;  // It is not checked out.
  return submodule;
}

// What the file's hash would be if it were committed now.
std::string hash_in_work_tree(git_repository* repository, const std::string& work_dir,
                              const git_diff_delta& delta) {
  const git_diff_file& file = delta.new_file;
  const std::string path = concat(work_dir, '/', file.path);
  git_oid id = file.id;
  if (file.mode == GIT_FILEMODE_COMMIT) {
    if (const auto submodule = submodule_at(path)) {
      const Revision revision = submodule->revision();
      return revision.commit + revision.changes;
    }
  } else if (file.mode == GIT_FILEMODE_LINK) {
    std::error_code unreadable;
    const std::string target = std::filesystem::read_symlink(path, unreadable).string();
    git_odb_hash(&id, target.data(), target.size(), GIT_OBJECT_BLOB);
  } else if (delta.status != GIT_DELTA_DELETED) {
    git_repository_hashfile(&id, repository, file.path, GIT_OBJECT_BLOB, nullptr);
  }
  return hash_text(id);
}

// A hash of the paths and new contents in a diff. `content_of` gives nothing for a file to pass over.
template <class ContentOf>
std::string hash_of_changes(const git_diff* diff, ContentOf content_of) {
  std::string listing;
  for (std::size_t n = 0; n < git_diff_num_deltas(diff); ++n) {
    const git_diff_delta& delta = *git_diff_get_delta(diff, n);
    const std::string content = content_of(delta);
    if (content.empty() || content == hash_text(delta.old_file.id)) continue;
    listing += concat(delta.new_file.path, '\0', content, '\0');
  }
  return listing.empty() ? "" : content_hash(listing);
}

// A build tree that git was not told to ignore holds sources that nobody wrote.
bool is_in_build_tree(const std::filesystem::path& work_dir, const std::filesystem::path& relative) {
  std::error_code missing;
  for (auto folder = relative.parent_path(); !folder.empty(); folder = folder.parent_path()) {
    if (std::filesystem::exists(work_dir / folder / "CMakeCache.txt", missing)) return true;
  }
  return false;
}

int skip_untracked_clutter(const git_diff* /*so far*/, const git_diff_delta* delta, const char* /*pathspec*/,
                           void* work_dir) {
  const char* path = delta->new_file.path;
  const bool is_clutter =
      delta->status == GIT_DELTA_UNTRACKED &&
      (!is_source_file(path) || is_in_build_tree(*static_cast<std::string*>(work_dir), path));
  return is_clutter ? 1 : 0;
}

std::vector<LineRange> ranges_in_patch(git_patch* patch) {
  std::vector<LineRange> ranges;
  const git_diff_hunk* hunk = nullptr;
  for (std::size_t n = 0; n < git_patch_num_hunks(patch) && git_patch_get_hunk(&hunk, nullptr, patch, n) == 0;
       ++n) {
    const int length = hunk->new_lines == 0 ? 2 : hunk->new_lines;
    const LineRange range{std::max(hunk->new_start, 1), hunk->new_start + length - 1};
    if (!ranges.empty() && range.first <= ranges.back().last + 1) {
      ranges.back().last = range.last;
    } else {
      ranges.push_back(range);
    }
  }
  return ranges;
}

}  // namespace

bool is_source_file(const std::string& path) {
  constexpr std::array extensions{".c",   ".cc",  ".cpp", ".cxx", ".h",   ".hh",
                                  ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".tpp"};
  return std::find(extensions.begin(), extensions.end(), std::filesystem::path(path).extension().string()) !=
         extensions.end();
}

Revision Repository::revision() const {
  git_repository* repository = handle_.get();
  Revision revision{resolve_commit(repository, "HEAD"), "", branch()};
  const auto tree = tree_of_commit(repository, revision.commit);
  if (!tree || work_dir_.empty()) return revision;

  const git_diff_options options = plain_diff_options();
  const auto diff = git_make(git_diff_tree_to_workdir_with_index, repository, tree.get(), &options);
  const auto content_of = [&](const git_diff_delta& delta) {
    return is_left_out(repository, delta) ? "" : hash_in_work_tree(repository, work_dir_, delta);
  };
  revision.changes = diff ? hash_of_changes(diff.get(), content_of) : "unknown";
  return revision;
}

bool Repository::commits_changes(const std::string& commit, const Revision& earlier) const {
  const auto before = tree_of_commit(handle_.get(), earlier.commit);
  const auto after = tree_of_commit(handle_.get(), commit);
  if (!before || !after) return false;
  const auto diff = git_make(git_diff_tree_to_tree, handle_.get(), before.get(), after.get(), nullptr);
  const auto matches = [&](bool with_new_files) {
    return earlier.changes == hash_of_changes(diff.get(), [&](const git_diff_delta& delta) {
             return with_new_files || delta.status != GIT_DELTA_ADDED ? hash_text(delta.new_file.id) : "";
           });
  };
  return diff && (matches(true) || matches(false));
}

ChangedLines Repository::changed_lines(const std::string& commit) const {
  git_repository* repository = handle_.get();
  const auto tree = tree_of_commit(repository, commit);
  if (!tree || work_dir_.empty()) return {};

  std::string work_dir = work_dir_;
  git_diff_options options = plain_diff_options();
  options.flags =
      GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS | GIT_DIFF_SHOW_UNTRACKED_CONTENT;
  options.notify_cb = skip_untracked_clutter;
  options.payload = &work_dir;
  GitHandle<git_repository> indexless;
  auto diff = git_make(git_diff_tree_to_workdir_with_index, repository, tree.get(), &options);
  if (!diff) {  // The index is unreadable, but what is committed can still be compared.
    indexless = open_without_index(git_dir_);
    const auto head = tree_of_commit(repository, resolve_commit(repository, "HEAD"));
    if (indexless) diff = git_make(git_diff_tree_to_tree, indexless.get(), tree.get(), head.get(), &options);
  }
  if (!diff) return {};
  git_diff_find_options renames;
  git_diff_find_options_init(&renames, GIT_DIFF_FIND_OPTIONS_VERSION);
  renames.flags = GIT_DIFF_FIND_RENAMES | GIT_DIFF_FIND_FOR_UNTRACKED;
  git_diff_find_similar(diff.get(), &renames);

  ChangedLines changed;
  for (std::size_t n = 0; n < git_diff_num_deltas(diff.get()); ++n) {
    const git_diff_delta& delta = *git_diff_get_delta(diff.get(), n);
    const std::string path = concat(work_dir_, '/', delta.new_file.path);
    if (delta.status == GIT_DELTA_DELETED) continue;
    if (delta.new_file.mode == GIT_FILEMODE_COMMIT) {
      if (const auto submodule = submodule_at(path))
        changed.merge(submodule->changed_lines(hash_text(delta.old_file.id)));
    } else if (const auto patch = git_make(git_patch_from_diff, diff.get(), n)) {
      if (auto ranges = ranges_in_patch(patch.get()); !ranges.empty()) changed[path] = std::move(ranges);
    }
  }
  return changed;
}

}  // namespace coppice::detail
