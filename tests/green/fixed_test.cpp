// `fixed` needs evidence as strong as that which found the failure.
#include <filesystem>

#include "gate.hpp"

using namespace coppice::test;

BOOST_FIXTURE_TEST_SUITE(fixed, Gate)

BOOST_AUTO_TEST_CASE(a_flaky_failure_needs_several_times_its_executions) {
  edit("bug");
  expect(gate("runs_out"), 1, {"flaky"});
  edit("blank_line");
  expect(gate("runs_out", "500"), 0, {"to show; this had 600"});
  BOOST_TEST(state() == "open");
  edit("bug");
  expect(gate("runs_out", "3000"), 0, {"passes now"});
  BOOST_TEST(state() == "fixed");
}

BOOST_AUTO_TEST_CASE(another_build_of_the_same_source_fixes_nothing) {
  const std::string fast = dir.path("build/fast/gate_props");
  dir.write("build/fast/CMakeCache.txt", "");
  dir.write("build/fast/coppice-tests.txt", fast + '\n');
  std::filesystem::copy_file(PROPS, fast);
  expect(coppice({"run", fast, "--property", "by_build", "--runs", "3000", "--seed", "1"}), 1);
  expect(gate("by_build", "10"), 0, {"stays open"});
  BOOST_TEST(state() == "open");
  expect(coppice({"replay"}), 1);
}

BOOST_AUTO_TEST_CASE(a_pulled_failure_of_another_build_fixes_nothing) {
  using namespace coppice::detail;
  Failure failure;
  failure.key = {PROPS_TARGET, "small"};
  failure.input = Json::parse(R"({"n": 100})");
  const Revision first{repo.git({"rev-parse", "HEAD"}), "", "main"};
  const std::string theirs = elsewhere.path("theirs.db");
  Store(theirs).failures().save(failure, first, {"Release GNU", "1"});
  const std::string hash = store().failures().save(failure, first, {"Debug GNU", "2"});
  store().failures().record_outcome(hash, Verdict::passed, {repo.commit("Later"), "", "main"},
                                    {"Release GNU", "3"});
  run_ok({"git", "init", "--bare", elsewhere.path("remote")});
  expect(coppice({"push", elsewhere.path("remote"), "--failures", "--db", theirs}), 0);
  expect(coppice({"pull", elsewhere.path("remote")}), 0);
  BOOST_TEST(state() == "open");
}

BOOST_AUTO_TEST_CASE(a_stored_failure_is_explained_again) {
  edit("bug");
  for (int run = 0; run < 2; ++run) expect(gate("small"), 1, {"It passes if /n is 99"});
}

BOOST_AUTO_TEST_CASE(a_replay_that_diverged_fixes_nothing) {
  edit("bug");
  expect(gate("draws"), 1);
  edit("other_way");
  expect(gate("draws", "10"), 0, {"diverged"});
  BOOST_TEST(state() == "stale");
}

BOOST_AUTO_TEST_CASE(a_renamed_label_is_followed_and_its_example_is_an_error) {
  edit("bug");
  expect(gate("draws"), 1);
  expect(coppice({"promote", "--all"}), 0);
  edit("renamed");
  const RunResult result = check("draws", {"--budget", "0"});
  expect(result, 2,
         {"no longer tests what it was saved for", R"(stored with "delay", which is now "latency")"});
  BOOST_TEST(state() == "open");
  expect(coppice({"rename", "gate_props/draws/net/delay", "latency"}), 0);
  BOOST_TEST(text_after(result.output, "coppice rename ") == "gate_props/draws/net/delay latency");
  expect(check("draws", {"--budget", "0", "--db", "none"}), 1);
}

BOOST_AUTO_TEST_CASE(an_opaque_value_that_is_seen_to_change_is_an_error) {
  expect(gate("printed", "20000"), 1);
  edit("hidden_bug");
  expect(gate("printed", "10"), 2, {"is open, and cannot run as it was saved", "printed as 101"});
  edit("hidden_bug");
  expect(gate("printed", "10"), 1);
  expect(coppice({"promote", "--all"}), 0);
  edit("hidden_bug");
  expect(gate("printed", "10", {"--db", "none"}), 2, {"is now printed as 202"});
}

BOOST_AUTO_TEST_CASE(promote_says_how_a_change_could_be_seen) {
  expect(gate("opaque", "20000"), 1);
  expect(coppice({"promote", "--all"}), 0, {"operator<<"});
}

BOOST_AUTO_TEST_SUITE_END()
