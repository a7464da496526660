// The functions of libgit2 that Coppice calls.
#pragma once

#include <git2.h>

#include "corpus/lazy_library.hpp"

namespace coppice::detail {

inline constinit LazyLibrary libgit2{"libgit2.so." LIBGIT2_SOVERSION, COPPICE_LIBGIT2_FOLDER};

COPPICE_LAZY_FUNCTION(libgit2, git_buf_dispose);
COPPICE_LAZY_FUNCTION(libgit2, git_commit_free);
COPPICE_LAZY_FUNCTION(libgit2, git_commit_lookup);
COPPICE_LAZY_FUNCTION(libgit2, git_commit_parent_id);
COPPICE_LAZY_FUNCTION(libgit2, git_commit_parentcount);
COPPICE_LAZY_FUNCTION(libgit2, git_commit_summary);
COPPICE_LAZY_FUNCTION(libgit2, git_commit_time);
COPPICE_LAZY_FUNCTION(libgit2, git_commit_tree);
COPPICE_LAZY_FUNCTION(libgit2, git_diff_find_options_init);
COPPICE_LAZY_FUNCTION(libgit2, git_diff_find_similar);
COPPICE_LAZY_FUNCTION(libgit2, git_diff_free);
COPPICE_LAZY_FUNCTION(libgit2, git_diff_get_delta);
COPPICE_LAZY_FUNCTION(libgit2, git_diff_num_deltas);
COPPICE_LAZY_FUNCTION(libgit2, git_diff_options_init);
COPPICE_LAZY_FUNCTION(libgit2, git_diff_tree_to_tree);
COPPICE_LAZY_FUNCTION(libgit2, git_diff_tree_to_workdir_with_index);
COPPICE_LAZY_FUNCTION(libgit2, git_error_last);
COPPICE_LAZY_FUNCTION(libgit2, git_index_free);
COPPICE_LAZY_FUNCTION(libgit2, git_index_get_bypath);
COPPICE_LAZY_FUNCTION(libgit2, git_index_new);
COPPICE_LAZY_FUNCTION(libgit2, git_libgit2_init);
COPPICE_LAZY_FUNCTION(libgit2, git_libgit2_opts);
COPPICE_LAZY_FUNCTION(libgit2, git_object_free);
COPPICE_LAZY_FUNCTION(libgit2, git_object_id);
COPPICE_LAZY_FUNCTION(libgit2, git_odb_hash);
COPPICE_LAZY_FUNCTION(libgit2, git_oid_fromstr);
COPPICE_LAZY_FUNCTION(libgit2, git_oid_tostr_s);
COPPICE_LAZY_FUNCTION(libgit2, git_patch_free);
COPPICE_LAZY_FUNCTION(libgit2, git_patch_from_diff);
COPPICE_LAZY_FUNCTION(libgit2, git_patch_get_hunk);
COPPICE_LAZY_FUNCTION(libgit2, git_patch_num_hunks);
COPPICE_LAZY_FUNCTION(libgit2, git_reference_free);
COPPICE_LAZY_FUNCTION(libgit2, git_reference_lookup);
COPPICE_LAZY_FUNCTION(libgit2, git_reference_symbolic_target);
COPPICE_LAZY_FUNCTION(libgit2, git_repository_discover);
COPPICE_LAZY_FUNCTION(libgit2, git_repository_free);
COPPICE_LAZY_FUNCTION(libgit2, git_repository_hashfile);
COPPICE_LAZY_FUNCTION(libgit2, git_repository_index);
COPPICE_LAZY_FUNCTION(libgit2, git_repository_open);
COPPICE_LAZY_FUNCTION(libgit2, git_repository_open_ext);
COPPICE_LAZY_FUNCTION(libgit2, git_repository_set_index);
COPPICE_LAZY_FUNCTION(libgit2, git_repository_workdir);
COPPICE_LAZY_FUNCTION(libgit2, git_revparse_single);
COPPICE_LAZY_FUNCTION(libgit2, git_tree_free);

}  // namespace coppice::detail
