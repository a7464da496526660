// Every kind of death has its message and its minimal input, whatever the body does to its process.
#include "outcome.hpp"

using namespace coppice::test;

BOOST_AUTO_TEST_SUITE(deaths)

BOOST_AUTO_TEST_CASE(each_kind_is_named_and_shrunk) {
  const Words impatient{"--input-timeout", "150ms"};
  const Words thrifty{"--memory-limit", "8M"};
  for (const PlantedBug& bug :
       std::vector<PlantedBug>{{"fails_check", "check", "COPPICE_CHECK(1 + 1 == 3) failed", false},
                               {"throws", "exception", "uncaught std::runtime_error: no good"},
                               {"throws_oddity", "exception", "uncaught Oddity"},
                               {"segfaults", "crash", "killed by SIGSEGV"},
                               {"asserts", "crash", "Assertion `nowhere != nullptr' failed"},
                               {"overflows", "crash", "stack overflow"},
                               {"is_killed", "crash", "killed by SIGKILL", false},
                               {"segfaults_blocked", "crash", "killed by SIGSEGV", false},
                               {"segfaults_handled", "exit", "exit status 9", false},
                               {"exits", "exit", "exit status 0"},
                               {"exits_at_once", "exit", "exit status 0", false},
                               {"exits_quickly", "exit", "exit status 4"},
                               {"hangs", "timeout", "more than 150ms (INPUT_TIMEOUT)", false, impatient},
                               {"peaks", "memory", "more than 8M (MEMORY_LIMIT)", false, thrifty},
                               {"grows", "memory", "more than 8M (MEMORY_LIMIT)", false, thrifty},
                               {"asks_too_much", "memory", "more memory than there is"}}) {
    expect_minimal_on_any_thread(DYING_PROPS, bug);
  }
}

BOOST_AUTO_TEST_CASE(a_hang_with_signals_blocked_is_ended) {
  run_property("hangs_blocked", {"--input-timeout", "150ms", "--no-shrink"}).ends_with(1, {"INPUT_TIMEOUT"});
}

BOOST_AUTO_TEST_CASE(only_the_minimal_runs_output_is_shown) {
  const Outcome outcome = run_property("chatters");
  outcome.found({R"(crash {"n":990})"}).says({"err 990"});
  BOOST_TEST(outcome.output.find("err ") == outcome.output.rfind("err "));
  BOOST_TEST(outcome.output.size() < 20'000U);
}

BOOST_AUTO_TEST_CASE(a_body_may_abuse_its_files_and_fork) {
  run_property("closes_output").found({R"(check {"n":500})"});
  run_property("scribbles_on_socket").found({R"(check {"n":500})"});
  run_property("forks").found({R"(crash {"n":500})"});
  run_property("long_message").found({R"(exception {"n":500})"}).says({"xxx..."});
  run_property("closes_socket").ends_with(2, {"closed descriptor"});
}

BOOST_AUTO_TEST_CASE(a_crash_in_a_generator_has_an_input_that_replays) {
  for (const char* property : {"crashes_in_map", "crashes_in_filter"}) {
    const Outcome outcome = run_property(property);
    outcome.ends_with(1, {"killed by SIGSEGV", "crash_from_500"});
    BOOST_TEST(outcome.failure().at("kind").text() == "crash");
    const std::string input = outcome.failure().at("input").compact();
    BOOST_TEST(contains(input, "500"), input);
    const Examples examples(property);
    examples.add("found", R"({"input": )" + input + '}');
    run_property(property, {"--budget", "0"}).found({"crash " + input});
  }
}

BOOST_AUTO_TEST_CASE(an_assumption_discards_on_any_thread_and_hides_no_crash) {
  run_property("assumes_on_thread").found({R"(check {"n":991})"});
  run_property("crashes_after_assuming").found({R"(crash {"n":500})"});
}

BOOST_AUTO_TEST_CASE(set_up_blames_no_input) {
  for (const auto& [fault, message] : Variables{{"crash", "killed by SIGSEGV"},
                                                {"throw", "no good"},
                                                {"check", "1 + 1 == 3"},
                                                {"assume", "COPPICE_ASSUME(what.empty())"}}) {
    const Outcome outcome = run_property("passes", {"--jobs", "3"}, {{"SETUP", fault}});
    outcome.ends_with(2, {"set-up", message});
    BOOST_TEST(outcome.report.at("failures").items().empty());
  }
}

BOOST_AUTO_TEST_CASE(creeping_memory_blames_no_input) {
  const Outcome outcome = run_property("creeps", {"--memory-limit", "8M", "--runs", "50"});
  BOOST_TEST(outcome.ends_with(0, {"no one input to blame"}).count("executions") == 50U);
}

BOOST_AUTO_TEST_CASE(alone_a_test_shows_only_the_users_functions) {
  const RunResult result = run({DYING_PROPS, "--property", "segfaults", "--seed", "1", "--runs", "2000"});
  const Outcome outcome{result, {}};
  outcome.ends_with(1, {"[100, 100]", "  segfaults in ", "  strike in "});
  BOOST_TEST(!contains(outcome.output, "coppice::detail"), outcome.output);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(default_timeout) {
  run_property("hangs", {"--budget", "auto"}).found({"timeout " + planted_input}).says({"more than 10s"});
}
