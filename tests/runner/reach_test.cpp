// The database is found, or the run says so in red.
#include "project.hpp"

using namespace coppice::test;

namespace {

boost::test_tools::assertion_result can_give_files_away(boost::unit_test::test_unit_id /*test*/) {
  boost::test_tools::assertion_result result(geteuid() == 0);
  result.message() << "only root can make a repository that belongs to another user";
  return result;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(reach, GitProject)

BOOST_AUTO_TEST_CASE(another_owner_is_trusted_as_git_trusts_them,
                     *boost::unit_test::precondition(can_give_files_away)) {
  const auto trusting = [&](const std::string& folder) {
    const std::string settings = elsewhere.write("settings", "[safe]\ndirectory = " + folder + '\n');
    return RunOptions{
        .env = {{"GIT_CONFIG_GLOBAL", settings}, {"GIT_CONFIG_NOSYSTEM", "1"}, {"SUDO_UID", "0"}}};
  };
  run_ok({"chown", "-R", "54321", dir.path()});
  expect(check("prices", {}, trusting("/other")), 0, {"safe.directory"});  // Nothing is stored yet.
  dir.write("bug", "");
  expect(check("prices", {"--runs", "3000", "--seed", "1"}, trusting("/other")), 1);
  BOOST_TEST(!dir.exists(".git/coppice"));

  expect(check("prices", {}, trusting("*")), 1, {"stored failure"});
  dir.remove("build/coppice");
  expect(check("prices", {}, trusting(dir.path())), 1, {"stored failure"});
  expect(check("prices", {}, trusting("/other")), 2, {"safe.directory", "out of reach"});
  expect(coppice({"list"}, trusting("/other")), 2, {"out of reach"});
  expect(check("prices", {"--db", elsewhere.path("named.db")}, trusting("/other")), 0);
}

BOOST_AUTO_TEST_CASE(failures_from_before_git_init_are_taken_over_once) {
  run_ok({"mv", dir.path(".git"), elsewhere.path("git")});
  const std::string id = find_bug();
  run_ok({"mv", elsewhere.path("git"), dir.path(".git")});
  expect(check("prices"), 1, {id});
  expect(coppice({"forget", id}), 0);
  expect(check("prices"), 0);
}

BOOST_AUTO_TEST_CASE(without_the_git_program_failures_are_still_replayed) {
  const std::string id = find_bug();
  expect(check("prices", {}, {.env = {{"PATH", elsewhere.path()}}}), 1, {id, "git is not on PATH"});
}

BOOST_AUTO_TEST_CASE(a_database_that_cannot_be_looked_for_is_no_pass) {
  BOOST_REQUIRE(symlink("coppice", dir.path(".git/coppice").c_str()) == 0);  // Not even root gets through.
  expect(check("prices"), 2, {"no pass"});
  expect(coppice({"list"}), 2);
  dir.remove(".git");
  dir.write(".git", "gitdir: /not/mounted/.git/worktrees/here\n");
  expect(check("prices"), 2, {"out of reach", "COPPICE_DB"});
}

BOOST_AUTO_TEST_CASE(stored_failures_are_replayed_on_a_full_disk) {
  const std::string id = find_bug();
  const auto without_room = [&] {
    return run({"sh", "-c", R"(ulimit -f 16; exec "$@")", "sh", runner_path(), "run", PROPS, "--property",
                "prices"});
  };
  expect(without_room(), 1, {id, "free some disk space"});
  dir.remove("bug");
  expect(without_room(), 0, {"free some disk space"});
}

BOOST_AUTO_TEST_CASE(a_kind_in_a_log_is_promoted) {
  const std::string log =
      R"(7: {"target": "shop_props", "property": "prices", "kind": "crash", "input": {}})";
  expect(coppice({"promote", "-", "--name", "a"}, {.input = log}), 0);
  BOOST_TEST(contains(dir.read("regressions/shop_props/prices/a.json"), R"("kind": "crash")"));
}

BOOST_AUTO_TEST_SUITE_END()
