// Every red is real, and every green was tested.
#include "outcome.hpp"

using namespace coppice::test;

BOOST_AUTO_TEST_SUITE(honesty)

BOOST_AUTO_TEST_CASE(starvation_is_an_error_with_its_place_and_counts) {
  run_property("assumes_nothing")
      .ends_with(2, {"2,000 of 2,000", "awkward_props.cpp:", "COPPICE_ASSUME(n < 0)"});
  run_property("filters_nothing", {"--runs", "3"})
      .ends_with(2, {"were discarded", "awkward_props.cpp:", "gen::filter"});
}

BOOST_AUTO_TEST_CASE(each_googletest_assertion_is_a_check_of_its_own) {
  run_in(GOOGLETEST_PROPS, "expects", {"--keep-going"})
      .found({R"(check {"n":10})", R"(check {"n":-20})"})
      .says({"googletest_props.cpp:6: Expected: (n) < (10)", "too high"});
}

BOOST_AUTO_TEST_CASE(a_tenth_is_enough_however_few_the_executions) {
  for (int seed = 0; seed < 20; ++seed) {
    const Outcome outcome = run_property("accepts_a_tenth", {"--runs", "1", "--seed", std::to_string(seed)});
    BOOST_TEST(outcome.ends_with(0).count("executions") > outcome.count("discarded"));
  }
}

BOOST_AUTO_TEST_CASE(late_is_no_failure_and_a_hang_is_one) {
  BOOST_TEST(run_property("is_late", {"--budget", "10ms"}).ends_with(0).count("executions") > 0U);
  run_property("announces_and_hangs", {"--budget", "10ms", "--input-timeout", "200ms"})
      .found({R"(timeout {"n":0})"});
}

BOOST_AUTO_TEST_CASE(time_spent_stopped_is_no_hang) {
  run_in(DYING_PROPS, "is_late", {"--runs", "2", "--input-timeout", "1s"}, {},
         R"sh("$@" & runner=$!; until [ -e "$SCRATCH_FILE" ]; do sleep 0.02; done
              all="$runner $(cat /proc/$runner/task/*/children)"
              kill -STOP $all; sleep 1.2; kill -CONT $all; wait $runner)sh")
      .ends_with(0);
}

BOOST_AUTO_TEST_CASE(an_example_reads_the_same_however_it_was_saved) {
  const std::string clean =
      "{\"input\": {\"size\": 200,\n\"colour\": \"green\", \"name\": \"caf\\u00e9\"}}\n";
  std::string utf16 = "\xff\xfe";
  for (const char letter : clean) utf16 += {letter, '\0'};
  const Examples examples("reads_example");
  for (const std::string& text :
       Words{clean, "\xef\xbb\xbf" + clean, utf16, "// why\r\n" + clean + "/* more */\r\n",
             R"({"input": {"size": "200", "colour": "GREEN", "name": "café"}})",
             R"({"input": {"size": 200.0, "colour": "Green", "name": "café"}})"}) {
    examples.add("saved", text);
    run_property("reads_example", {"--budget", "0"}).ends_with(1, {"size == 200"});
  }
}

BOOST_AUTO_TEST_CASE(a_wrong_example_is_refused_with_its_file_place_and_reason) {
  const Examples examples("reads_example");
  for (const auto& [text, reason] :
       Variables{{R"({"input": {"size": 1, "size": 2}})", "line 1"},
                 {R"({"input": {"sise": 1}})", "sise"},
                 {R"({"input": {"size": 256}})", "input.size"},
                 {"", "empty"},
                 {R"({"input": {"size": )", "line 1"},
                 {"{\n<<<<<<< HEAD\n}", "line 2: a merge-conflict marker"},
                 {R"({"input": {"size": )" + std::string(2'000'000, '['), "deep"}}) {
    const std::string path = examples.add("wrong", text);
    run_property("reads_example", {"--budget", "0"}).ends_with(2, {"wrong.json", reason});
  }
  std::filesystem::resize_file(examples.add("wrong", ""), 1 << 30);
  run_property("reads_example", {"--budget", "0"}).ends_with(2, {"wrong.json", "limit"});
}

BOOST_AUTO_TEST_SUITE_END()
