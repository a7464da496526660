// One bug is one failure, two bugs are two, and what does not repeat is flaky.
#include "base/rename.hpp"
#include "outcome.hpp"

using namespace coppice::test;

BOOST_AUTO_TEST_SUITE(identity)

BOOST_AUTO_TEST_CASE(bugs_in_one_function_stay_apart_with_any_number_of_jobs) {
  for (const char* jobs : {"1", "3"}) {
    run_property("five_bugs", {"--keep-going", "--runs", "150", "--jobs", jobs})
        .found({R"(check {"n":100})", R"(crash {"n":300})", R"(crash {"n":500})", R"(exception {"n":700})",
                R"(exception {"n":900})"});
  }
}

BOOST_AUTO_TEST_CASE(neither_the_caller_nor_the_exit_status_makes_another_bug) {
  const Outcome outcome = run_property("two_callers", {"--keep-going", "--runs", "60", "--jobs", "2"});
  BOOST_TEST(outcome.found({R"(crash {"n":300})"}).count("executions") == 60U);
  run_property("exits_with_input", {"--keep-going", "--runs", "30"}).found({R"(exit {"n":7})"});
}

BOOST_AUTO_TEST_CASE(an_exception_is_placed_at_its_own_throw) {
  BOOST_TEST(run_property("throws_while_unwinding").ends_with(1).functions().at(0) == "throws");
}

BOOST_AUTO_TEST_CASE(a_known_bug_of_any_kind_is_searched_past) {
  const Examples examples("rare_behind_common");
  examples.add("known", R"({"known": "not today", "input": {"n": 3}})");
  for (const char* kind : {"check", "exception", "crash", "exit", "memory", "timeout"}) {
    const Outcome outcome = run_property(
        "rare_behind_common", {"--input-timeout", "300ms", "--memory-limit", "8M"}, {{"KNOWN", kind}});
    outcome.found({R"(check {"n":777})"});
    BOOST_TEST(outcome.report.at("known_failures").items().at(0).at("kind").text() == kind);
  }
}

BOOST_AUTO_TEST_CASE(a_flaky_failure_keeps_its_first_message_and_input) {
  for (const auto& [property, message] :
       Variables{{"fails_every_other_time", "1 == 0"}, {"crashes_in_background", "SIGSEGV"}}) {
    const Outcome outcome = run_property(property, {"--runs", "100000000"});
    outcome.ends_with(1, {message, " of 10 reruns"});
    BOOST_TEST(outcome.failure().at("kind").text() == "flaky");
    BOOST_TEST((outcome.failure().at("input") == outcome.failure().at("unshrunk_input")));
  }
}

BOOST_AUTO_TEST_CASE(a_failure_that_needs_earlier_inputs_keeps_the_shortest_run_of_them) {
  run_property("fails_on_third_call").found({R"(check {"$earlier":[{"n":0},{"n":0}],"n":0})"});
  run_property("stale_cache")
      .found({R"(check {"$earlier":[{"source":{"text":["aaa"]}}],"source":{"text":["a"]}})"});
  const Outcome outcome = run_property("needs_two_before");
  outcome.found({R"(crash {"$earlier":[{"n":900},{"n":300}],"n":600})"}).says({"passes alone"});
  BOOST_TEST(
      run({runner_path(), "replay", "-", "--binary", DYING_PROPS, "--db", "none"}, {.input = outcome.output})
          .status == 1);
}

BOOST_AUTO_TEST_CASE(an_example_with_earlier_inputs_has_a_process_to_itself) {
  const Examples examples("fails_on_third_call");
  for (const char* name : {"a", "b"}) examples.add(name, R"({"input": {"$earlier": [{"n": 1}], "n": 2}})");
  run_property("fails_on_third_call", {"--budget", "0"}).ends_with(0);

  const std::string path = examples.add("b", R"({"input": {"$earlier": [{"n": 1}, {"n": 2}], "n": 3}})");
  run_property("fails_on_third_call", {"--budget", "0"}).ends_with(1, {"3 != 3"});
  BOOST_TEST(run({DYING_PROPS, "--property", "fails_on_third_call", "--replay", path}).status == 1);

  examples.add("b", R"({"input": {"$earlier": 1, "n": 3}})");
  run_property("fails_on_third_call", {"--budget", "0"}).ends_with(2, {"write an array of inputs"});
}

BOOST_AUTO_TEST_CASE(a_rename_reaches_earlier_inputs) {
  const coppice::detail::Rename rename{{"n"}, "m"};
  BOOST_TEST(rename.applied_to(Json::parse(R"({"$earlier": [{"n": 1}], "n": 2})")).compact() ==
             R"({"$earlier":[{"m":1}],"m":2})");
}

BOOST_AUTO_TEST_CASE(state_between_executions_does_not_mislead_shrinking) {
  run_property("fails_once_a_process").found({R"(check {"n":500})"});
  run_property("stays_broken").found({R"(check {"n":500})"});
}

BOOST_AUTO_TEST_CASE(an_example_that_fails_only_after_others_is_flaky) {
  const Examples examples("fails_on_third_call");
  for (const std::string n : {"1", "2", "3"}) examples.add(n, R"({"input": {"n": )" + n + "}}");
  run_property("fails_on_third_call", {"--budget", "0"}).found({R"(flaky {"n":3})"}).says({"0 of 10 reruns"});
}

BOOST_AUTO_TEST_CASE(a_large_fixture_and_a_child_that_terminates_are_no_failures) {
  for (const char* property : {"has_room", "child_terminates"})
    run_property(property, {"--runs", "5"}).ends_with(0);
}

BOOST_AUTO_TEST_CASE(a_value_that_lacks_what_fails_is_stored_as_it_was_generated) {
  const Outcome outcome = run_property("derives_half").ends_with(1, {"names every member", "$tree"});
  const Examples examples("derives_half");
  examples.add("a", R"({"input": )" + outcome.failure().at("input").compact() + '}');
  run_property("derives_half", {"--budget", "0"}).ends_with(1);
}

BOOST_AUTO_TEST_CASE(a_slow_input_is_not_taken_for_the_hang) {
  run_property("slow_then_hangs", {"--input-timeout", "400ms"}).found({R"(timeout {"n":500})"});
}

BOOST_AUTO_TEST_SUITE_END()
