// Repositories of every kind, made by git itself, and the states of a failure along their history.
#include <unistd.h>

#include <boost/test/unit_test.hpp>
#include <cstdlib>

#include "base/text.hpp"
#include "corpus/ci_variables.hpp"
#include "corpus/history.hpp"
#include "corpus/locations.hpp"
#include "samples.hpp"
#include "support/support.hpp"

using namespace coppice::detail;
using coppice::test::contains;
using coppice::test::GitRepo;
using coppice::test::ScratchDir;

namespace {

struct Project {
  ScratchDir scratch;
  GitRepo git{scratch.path("repo")};
  std::string folder = git.path();
  Store store = Store::in_memory();
  std::string hash;

  // The tests may themselves be running in CI.
  Project() {
    for (const char* name : base_variables) unsetenv(name);
    for (const char* name : branch_variables) unsetenv(name);
  }

  Repository open() const { return Repository::discover(folder); }
  History history() const { return {open(), open().revision()}; }

  std::string commit(const std::string& file, const std::string& text = "text\n") const {
    scratch.write("repo/" + file, text);
    return git.commit("Write " + file);
  }

  void clone(const std::string& option) {
    folder = scratch.path("clone");
    git.git({"clone", "-q", option, "file://" + git.path(), folder});
  }

  void fails() { hash = store.failures().save(failure_with(1), open().revision()); }
  void passes() const { store.failures().record_outcome(hash, Verdict::passed, open().revision()); }
  std::vector<ReplayOutcome> outcomes() const {
    return store.failures().outcomes(store.failures().find(hash));
  }
  FailureHistory judged() const { return history().judge(outcomes()); }
  std::string state() const { return state_name(judged().state); }

  std::string changed_since(const std::string& commit) const {
    std::string text;
    for (const auto& [path, ranges] : open().changed_lines(commit)) {
      text += path.substr(folder.size() + 1);
      for (const LineRange& range : ranges) text += concat(' ', range.first, '-', range.last);
      text += ';';
    }
    return text;
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(repositories, Project)

BOOST_AUTO_TEST_CASE(uncommitted_changes_are_told_apart) {
  BOOST_CHECK((open().revision() == Revision{"", "", "main"}));
  const std::string first = commit("src/a.cpp");
  folder += "/src";
  scratch.write("repo/untracked", "x");
  BOOST_CHECK((open().revision() == Revision{first, "", "main"}));
  BOOST_TEST(open().subject(first) == "Write src/a.cpp");
  scratch.write("repo/src/a.cpp", "one\n");
  const std::string one = open().revision().changes;
  git.git({"add", "src"});
  BOOST_CHECK(!one.empty() && open().revision().changes == one);
  scratch.write("repo/src/a.cpp", "two\n");
  BOOST_CHECK(!open().revision().changes.empty() && open().revision().changes != one);
  scratch.write("repo/src/a.cpp", "text\n");
  BOOST_TEST(open().revision().changes == "");
}

BOOST_AUTO_TEST_CASE(a_detached_head_takes_its_branch_from_ci) {
  git.checkout(commit("a"));
  BOOST_TEST(open().branch() == "");
  setenv("GITHUB_HEAD_REF", "topic", 1);
  BOOST_TEST(open().branch() == "topic");
}

BOOST_AUTO_TEST_CASE(worktrees_share_the_database_but_not_their_builds) {
  commit("a");
  git.git({"worktree", "add", "-q", "-b", "side", scratch.path("side")});
  const Repository side = Repository::discover(scratch.path("side"));
  BOOST_TEST(side.branch() == "side");
  BOOST_TEST(default_database_path(side, "build") == folder + "/.git/coppice/corpus.db");
  TargetLocations(side, "").remember({"t", "/side/t", "/side/regressions", "/side", "/side/build"});
  BOOST_TEST(TargetLocations(side, "").find("t").value().examples_root == "/side/regressions");
  BOOST_TEST(!TargetLocations(open(), "").find("t"));
}

BOOST_AUTO_TEST_CASE(without_git_the_database_is_in_the_build_tree) {
  scratch.write("plain/CMakeLists.txt", "");
  scratch.write("plain/src/a.cpp", "");
  const Repository none = Repository::discover(scratch.path("plain"));
  BOOST_CHECK(!none.is_open() && none.problem().empty() && !none.base() && none.revision() == Revision{});
  BOOST_TEST(!find_database(none, scratch.path("plain")));
  const Store created(default_database_path(none, scratch.path("plain/build")));
  for (const char* from : {"plain", "plain/src", "plain/build", "plain/build/coppice"}) {
    BOOST_TEST(find_database(none, scratch.path(from)).value() == created.path());
  }
  BOOST_TEST(!find_database(none, scratch.path("repo")));
}

BOOST_AUTO_TEST_CASE(changed_lines_cover_commits_edits_renames_and_new_sources) {
  commit("moved.cpp", "a long first line\nand a second\nand a third\n");
  const std::string start = commit("a.cpp", "1\n2\n3\n4\n5\n6\n7\n8\n9\n");
  git.branch("topic");
  git.git({"mv", "moved.cpp", "renamed.cpp"});
  commit("a.cpp", "1\ntwo\n3\n4\n5\n6\n7\n8\n9\n");
  git.checkout("main");
  const std::string tip = commit("later.cpp");
  git.checkout("topic");
  scratch.write("repo/a.cpp", "1\ntwo\n3\n4\n5\n6\n8\n9\n");
  for (const char* name : {"new/b.hpp", "notes.txt", "out/CMakeCache.txt", "out/x/id.cpp"}) {
    scratch.write(concat("repo/", name), "x\ny\n");
  }
  const Base base = open().base().value();
  BOOST_CHECK(base.branch == "main" && base.commit == tip && base.merge_base == start);
  BOOST_TEST(changed_since(start) == "a.cpp 2-2 6-7;new/b.hpp 1-2;");
}

BOOST_AUTO_TEST_CASE(the_base_is_the_variable_or_the_fresher_default_branch) {
  const std::string first = commit("a");
  git.git({"branch", "release"});
  const std::string second = commit("b");
  clone("--no-single-branch");
  git.git({"-C", folder, "checkout", "-qb", "topic"});
  git.git({"-C", folder, "branch", "-f", "main", first});
  BOOST_TEST(open().base().value().merge_base == second);
  setenv("GITHUB_BASE_REF", "release", 1);
  BOOST_TEST(open().base().value().merge_base == first);
  setenv("COPPICE_BASE", "absent", 1);
  const Base absent = open().base().value();
  BOOST_CHECK(absent.origin == "COPPICE_BASE" && absent.commit.empty());
}

BOOST_AUTO_TEST_CASE(edits_in_a_submodule_count) {
  const GitRepo library(scratch.path("library"));
  scratch.write("library/l.cpp", "1\n2\n");
  library.commit("Start");
  git.git({"-c", "protocol.file.allow=always", "submodule", "-q", "add", library.path(), "sub"});
  const std::string start = git.commit("Add a submodule");
  BOOST_TEST(open().revision().changes == "");
  scratch.write("repo/sub/l.cpp", "1\nchanged\n");
  BOOST_TEST(open().revision().changes != "");
  BOOST_TEST(changed_since(start) == "sub/l.cpp 2-2;");
  BOOST_TEST(Repository::discover(folder + "/sub").common_dir() == folder + "/.git/modules/sub");
}

BOOST_AUTO_TEST_CASE(edits_are_seen_in_every_kind_of_repository) {
  const std::vector<std::vector<std::string>> kinds{{"sparse-checkout", "set", "in"},
                                                    {"sparse-checkout", "set", "--sparse-index", "in"},
                                                    {"sparse-checkout", "disable"},
                                                    {"update-index", "--split-index"},
                                                    {"config", "index.skipHash", "true"},
                                                    {"config", "feature.manyFiles", "true"},
                                                    {"config", "extensions.worktreeConfig", "true"}};
  for (const char* format : {"sha1", "sha256"}) {
    folder = scratch.path(format);
    git.git({"init", "-qb", "main", concat("--object-format=", format), folder});
    const GitRepo repo(folder);
    const std::string file = concat(format, "/in/a.cpp");
    scratch.write(concat(format, "/out/b.cpp"), "b\n");
    repo.commit("Start");
    for (const std::vector<std::string>& kind : kinds) {
      BOOST_TEST_INFO_SCOPE(join(kind, " "));
      repo.git(kind);
      scratch.write(file, join(kind, " ") + '\n');
      const std::string head = repo.commit("Write");
      BOOST_CHECK((open().revision() == Revision{head, "", "main"}));
      scratch.write(file, "edited\n");
      BOOST_TEST(open().revision().changes.size() == 32U);
      BOOST_TEST(changed_since(head) == "in/a.cpp 1-1;");
    }
  }
}

BOOST_AUTO_TEST_CASE(odd_names_and_lines_and_the_users_settings_change_nothing) {
  const std::string name = "a \"b\"\t\u00e9\n.cpp";
  commit("with space.cpp");
  const std::string start = commit(name, "1\n2\n");
  for (const char* setting : {"diff.noprefix", "diff.mnemonicPrefix", "color.ui"})
    git.git({"config", setting, "true"});
  git.git({"config", "diff.external", "false"});
  scratch.write("repo/" + name, "++ other.cpp\n2\n@@ -1 +9 @@\n");
  scratch.write("repo/with space.cpp", "new\n");
  BOOST_REQUIRE(symlink("nowhere", scratch.path("repo/link").c_str()) == 0);
  git.git({"add", "link"});
  setenv("GIT_DIR", "elsewhere", 1);  // As in a hook.
  BOOST_TEST(changed_since(start) == name + " 1-1 3-3;link 1-1;with space.cpp 1-1;");
  const Revision edited = open().revision();
  BOOST_TEST(open().commits_changes(git.commit("Edit"), edited));
  unsetenv("GIT_DIR");
}

BOOST_AUTO_TEST_CASE(a_partial_clone_has_history) {
  commit("a");
  const std::string head = commit("a", "new\n");
  git.git({"config", "uploadpack.allowFilter", "true"});
  clone("--filter=blob:none");
  git.git({"-C", folder, "config", "extensions.partialClone", "origin"});
  BOOST_CHECK((open().revision() == Revision{head, "", "main"}));
  BOOST_TEST(open().ancestry(head).size() == 2U);
}

BOOST_AUTO_TEST_CASE(an_unreadable_format_gives_a_reason_and_keeps_the_database) {
  git.git({"config", "core.repositoryformatversion", "1"});
  git.git({"config", "extensions.futureformat", "yes"});
  BOOST_CHECK(!open().is_open() && contains(open().problem(), "futureformat"));
  BOOST_TEST(default_database_path(open(), "build") == folder + "/.git/coppice/corpus.db");
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(states, Project)

BOOST_AUTO_TEST_CASE(open_fixed_regressed_and_stale_follow_the_ancestry) {
  const std::string bug = commit("bug");
  fails();
  git.branch("topic");
  const std::string fix = commit("fix");
  BOOST_TEST(state() == "open");
  passes();
  const std::string later = commit("later");
  passes();
  BOOST_TEST(state() == "fixed");
  git.checkout("main");
  commit("other");
  BOOST_TEST(state() == "open");
  git.git({"merge", "-q", "--no-edit", "topic"});
  commit("bug again");
  fails();
  const FailureHistory history = judged();
  BOOST_TEST(state() == "regressed");
  BOOST_TEST(history.first_failed.value().commit == bug);
  BOOST_TEST(history.fixed_in.value().commit == fix);
  BOOST_TEST(history.last_passed.value().commit == later);
  commit("new type");
  store.failures().record_outcome(hash, Verdict::stale, open().revision());
  BOOST_TEST(state() == "stale");
}

BOOST_AUTO_TEST_CASE(a_fix_outlives_a_rebase_and_a_squash) {
  commit("start");
  git.branch("topic");
  const std::string bug = commit("bug");
  fails();
  commit("fix");
  passes();
  git.checkout("main");
  commit("other");
  BOOST_CHECK(state() == "open" && !judged().failed_here);
  git.git({"rebase", "-q", "main", "topic"});
  BOOST_TEST(state() == "fixed");
  commit("bug again");
  fails();
  BOOST_TEST(state() == "regressed");
  BOOST_TEST(judged().first_failed.value().commit == bug);

  git.checkout("main");
  git.git({"merge", "-q", "--squash", "topic~1"});
  git.commit("Squash");
  passes();
  BOOST_TEST(state() == "fixed");
  commit("bug on main");
  fails();
  BOOST_TEST(state() == "regressed");
}

BOOST_AUTO_TEST_CASE(a_pass_from_before_the_bug_is_no_fix) {
  const std::string start = commit("start");
  git.branch("topic");
  commit("bug");
  fails();
  git.checkout(start);
  passes();
  git.checkout("main");
  commit("other");
  passes();
  git.git({"merge", "-q", "--no-edit", "topic"});
  fails();
  BOOST_CHECK(state() == "open" && !judged().fixed_in);
}

BOOST_AUTO_TEST_CASE(an_uncommitted_fix_counts_once_it_is_committed) {
  commit("a.cpp", "bug\n");
  fails();
  scratch.write("repo/a.cpp", "fix\n");
  passes();
  BOOST_TEST(state() == "fixed");
  git.git({"stash", "-q"});
  BOOST_TEST(state() == "open");
  git.branch("topic");
  commit("a.cpp", "no fix\n");
  BOOST_TEST(state() == "open");
  git.checkout("main");
  git.git({"stash", "pop", "-q"});
  const std::string fix = commit("regressions/promoted.json");
  BOOST_TEST(state() == "fixed");
  BOOST_TEST(judged().fixed_in.value().commit == fix);
}

BOOST_AUTO_TEST_CASE(without_commits_or_git_time_gives_the_order) {
  for (const std::string& where : {git.path(), scratch.path()}) {
    folder = where;
    store = Store::in_memory();
    fails();
    BOOST_TEST(state() == "open");
    passes();
    BOOST_TEST(state() == "fixed");
    fails();
    BOOST_TEST(state() == "regressed");
  }
}

BOOST_AUTO_TEST_CASE(a_shallow_clone_reaches_its_cut_and_goes_by_branch_beyond) {
  commit("bug");
  fails();
  commit("fix");
  passes();
  const std::string cut = commit("a");
  const std::string head = commit("b");
  clone("--depth=1");
  BOOST_TEST(open().ancestry(head).back().commit == cut);
  BOOST_TEST(state() == "fixed");
  fails();
  BOOST_TEST(state() == "regressed");
}

BOOST_AUTO_TEST_CASE(the_base_has_its_own_failures_and_costs) {
  const auto record_cost = [&](std::uint64_t executions) {
    store.traces().record_cost(sample_key, {"a", "b"}, {open().revision(), 0.5, executions, true});
  };
  const auto costs = [&](const History& history) {
    std::string text;
    for (const TraceCost& cost : store.traces().recent_costs(sample_key, {"a", "b"}, history, 2)) {
      text += concat(cost.executions, ' ');
    }
    return text;
  };
  const auto base = [&] { return History::of_base(open(), open().base().value()); };
  commit("start");
  record_cost(1);
  record_cost(2);
  git.branch("topic");
  commit("bug");
  fails();
  record_cost(3);
  BOOST_TEST(!base().is_failing(outcomes()));
  git.checkout("main");
  commit("the same bug");
  fails();
  record_cost(4);
  git.checkout("topic");
  BOOST_TEST(base().is_failing(outcomes()));
  BOOST_TEST(costs(history()) == "3 2 ");
  BOOST_TEST(costs(base()) == "4 2 ");
}

BOOST_AUTO_TEST_SUITE_END()
