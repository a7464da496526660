// Owners for libgit2's objects. Each is null when the call that should have made it failed.
#pragma once

#include <memory>
#include <string>

#include "corpus/libgit2.hpp"

namespace coppice::detail {

struct GitFree {
  void operator()(git_commit* commit) const { git_commit_free(commit); }
  void operator()(git_diff* diff) const { git_diff_free(diff); }
  void operator()(git_index* index) const { git_index_free(index); }
  void operator()(git_object* object) const { git_object_free(object); }
  void operator()(git_patch* patch) const { git_patch_free(patch); }
  void operator()(git_reference* reference) const { git_reference_free(reference); }
  void operator()(git_repository* repository) const { git_repository_free(repository); }
  void operator()(git_tree* tree) const { git_tree_free(tree); }
};

template <class T>
using GitHandle = std::unique_ptr<T, GitFree>;

// Calls a function of libgit2 that gives its result through its first parameter.
template <class T, class... Parameters, class... Arguments>
GitHandle<T> git_make(LazyFunction<int(T**, Parameters...)>& function, Arguments... arguments) {
  T* made = nullptr;
  return GitHandle<T>(function(&made, arguments...) == 0 ? made : nullptr);
}

inline std::string hash_text(const git_oid& id) { return git_oid_tostr_s(&id); }

inline GitHandle<git_commit> commit_by_hash(git_repository* repository, const std::string& hash) {
  git_oid id;
  if (repository == nullptr || hash.empty() || git_oid_fromstr(&id, hash.c_str()) != 0) return nullptr;
  return git_make(git_commit_lookup, repository, &id);
}

// The full hash of the commit that `name` stands for, or nothing.
inline std::string resolve_commit(git_repository* repository, const std::string& name) {
  if (repository == nullptr) return "";
  const auto object = git_make(git_revparse_single, repository, (name + "^{commit}").c_str());
  return object ? hash_text(*git_object_id(object.get())) : "";
}

}  // namespace coppice::detail
