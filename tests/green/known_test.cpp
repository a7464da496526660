// `known` accepts one bug, and not the line at which it fails.
#include "gate.hpp"

using namespace coppice::test;

BOOST_FIXTURE_TEST_SUITE(known, Gate)

BOOST_AUTO_TEST_CASE(the_accepted_bug_alone_is_green_with_any_seed) {
  for (const char* property : {"round_trips", "sorted"}) {
    accept(property);
    for (int seed = 2; seed < 12; ++seed)
      expect(check(property, {"--runs", "3000", "--seed", std::to_string(seed)}), 0,
             {"ended in a known bug"});
  }
}

BOOST_AUTO_TEST_CASE(a_simpler_input_is_a_new_bug) {
  accept("round_trips");
  edit("new_bug");
  expect(gate("round_trips", "100", {"--db", "none"}), 1, {"simpler than the accepted one"});
  BOOST_TEST(failed_on() == R"(check {"n":0})");
}

BOOST_AUTO_TEST_CASE(an_example_written_by_hand_need_not_be_the_simplest) {
  add_example("round_trips/by_hand", R"({"known": "ticket 1", "input": {"n": 107}})");
  expect(gate("round_trips"), 0);
  edit("new_bug");
  expect(gate("round_trips", "100", {"--db", "none"}), 1);
}

BOOST_AUTO_TEST_CASE(an_input_that_avoids_the_accepted_code_is_a_new_bug) {
  accept("round_trips");
  edit("rare_bug");
  expect(gate("round_trips", "3000", {"--db", "none"}), 1, {"avoids the code"});
  BOOST_TEST(failed_on() == R"(check {"n":901})");
}

BOOST_AUTO_TEST_CASE(an_input_that_passed_before_is_a_new_bug_until_it_is_fixed) {
  accept("round_trips");
  expect(gate("round_trips"), 0);
  edit("hidden_bug");
  expect(check("round_trips", {"--budget", "0"}), 1, {"passed when the accepted one already failed"});
  BOOST_TEST(failure().at("input").at("n").as_int() >= 950);
  expect(check("round_trips", {"--budget", "0"}), 1, {"stored failure"});
  edit("hidden_bug");
  expect(gate("round_trips"), 0, {"passes now"});
}

BOOST_AUTO_TEST_CASE(what_passed_on_another_branch_proves_nothing) {
  edit("hidden_bug");
  add_example("round_trips/by_hand", R"({"known": "ticket 1", "input": {"n": 7}})");
  repo.commit("Accept it");
  repo.branch("half_fixed");
  edit("hidden_bug");
  expect(gate("round_trips"), 0);
  repo.checkout("main");
  expect(check("round_trips", {"--budget", "0"}), 0);
}

BOOST_AUTO_TEST_CASE(a_flaky_one_is_green_though_its_example_passes) {
  edit("bug");
  accept("runs_out");
  expect(gate("runs_out", "3000", {"--db", "none"}), 0, {"ended in a known bug"});
}

BOOST_AUTO_TEST_CASE(an_example_that_comes_to_fail_at_another_check_is_red) {
  edit("bug");
  add_example("two_checks/a", R"json({"known": "ticket 1", "kind": "check", "input": {"n": 500},
                                     "note": "COPPICE_CHECK(!has_new_bug || n != 777) failed"})json");
  expect(gate("two_checks", "10"), 1, {"this is another"});
}

BOOST_AUTO_TEST_CASE(an_edit_of_a_generator_is_no_new_bug) {
  accept("shifted");
  expect(gate("shifted"), 0);
  edit("hidden_bug");
  expect(gate("shifted"), 0);
}

BOOST_AUTO_TEST_CASE(a_throw_deep_in_a_library_is_told_by_its_caller) {
  accept("throws_deep");
  edit("new_bug");
  expect(gate("throws_deep", "20000", {"--db", "none"}), 1);
  BOOST_TEST(failed_on() == R"(exception {"n":777})");
}

BOOST_AUTO_TEST_CASE(a_log_carries_the_kind) {
  const RunResult found = gate("round_trips", "3000", {"--db", "none"});
  expect(coppice({"promote", "-", "--known", "ticket 1", "--name", "a"}, {.input = found.output}), 0);
  BOOST_TEST(Json::parse(dir.read("regressions/gate_props/round_trips/a.json")).at("kind").text() == "check");
}

BOOST_AUTO_TEST_SUITE_END()
