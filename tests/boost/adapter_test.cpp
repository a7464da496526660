// Runs modules/module.cpp under the runner, under CTest and alone.
#include <boost/test/unit_test.hpp>
#include <csignal>
#include <string>
#include <vector>

#include "support/expect.hpp"

namespace coppice::test {
namespace {

constexpr int boost_failure_status = 201;
const Words both_forms = {LINKED, HEADER_ONLY};

struct Bug {
  std::string property;
  std::string kind;
  std::string message;
  std::string input;
};

const std::vector<Bug> bugs = {
    {"check", "(check)", "check n < 10 has failed [10 >= 10]", R"({"n": 10})"},
    {"require", "(check)", "critical check n < 20 has failed [20 >= 20]", R"({"n": 20})"},
    {"segfault", "(crash)", "SIGSEGV", R"({"n": 30})"}};

int count(const std::string& text, const std::string& part) {
  int found = 0;
  for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++found;
  return found;
}

RunResult under_runner(const std::string& module, const std::string& property,
                       const RunOptions& options = {}) {
  return run(
      {runner_path(), "run", module, "--property", property, "--seed", "1", "--runs", "500", "--db", "none"},
      options);
}

RunResult alone(const std::string& module, const Words& arguments, const RunOptions& options = {}) {
  Words words = {module, "--seed=1", "--runs=500", "--color_output=no"};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return run(words, options);
}

}  // namespace

BOOST_AUTO_TEST_CASE(only_the_linked_form_loads_the_library) {
  BOOST_TEST(contains(run_ok({"ldd", LINKED}), "libboost_unit_test_framework"));
  BOOST_TEST(!contains(run_ok({"ldd", HEADER_ONLY}), "libboost"));
}

BOOST_AUTO_TEST_CASE(the_runner_shrinks_a_check_a_require_and_a_segfault) {
  for (const std::string& module : both_forms) {
    for (const Bug& bug : bugs)
      expect(under_runner(module, bug.property), 1, {bug.kind, bug.message, bug.input, "module.cpp:"});
  }
}

BOOST_AUTO_TEST_CASE(alone_each_log_has_one_report_for_the_minimal_input) {
  for (const std::string& module : both_forms) {
    for (const Bug& bug : bugs) {
      // From the environment, so that the workers inherit it too.
      const ScratchDir scratch;
      const RunResult result =
          alone(module, {"--run_test=failing/" + bug.property},
                {.cwd = scratch.path(), .env = {{"BOOST_TEST_LOGGER", "HRF,error:JUNIT,all,junit.xml"}}});
      expect(result, boost_failure_status, {bug.kind, bug.message, bug.input, "1 failure is detected"});
      BOOST_TEST(count(result.output, "error: in ") == 1);

      const std::string junit = scratch.read("junit.xml");
      BOOST_TEST(count(junit, "<failure ") == 1, junit);
      BOOST_TEST(count(junit, "<error ") == 0, junit);
      BOOST_TEST(count(junit, bug.input) == 1, junit);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_crash_does_not_stop_later_cases) {
  expect(alone(LINKED, {"--run_test=failing/segfault:outer", "--report_level=short"}), boost_failure_status,
         {"1 test case out of", " passed"});
}

BOOST_AUTO_TEST_CASE(the_first_failure_is_reported_with_its_context_and_messages) {
  const RunResult result = under_runner(LINKED, "check");
  expect(result, 1, {"half is 5", "trying 10"});
  BOOST_TEST(count(result.output, "trying ") == 1);
  BOOST_TEST(!contains(result.output, "a second failure"));
}

BOOST_AUTO_TEST_CASE(no_assertion_goes_unnoticed) {
  expect(under_runner(LINKED, "untidy"), 1, {R"({"n": 40})", "left_behind < 40"});
  expect(under_runner(LINKED, "wordless"), 1, {R"({"n": 50})"});
  expect(under_runner(LINKED, "plain"), 1, {R"({"n": 60})"});
  expect(alone(LINKED, {"--run_test=plain"}), boost_failure_status, {R"({"n": 60})"});
  expect(under_runner(LINKED, "fixtures", {.env = {{"BREAK_FIXTURE", "1"}}}), 2,
         {"the global fixture is broken"});
}

BOOST_AUTO_TEST_CASE(fixtures_and_decorators_apply_in_workers) {
  for (const std::string& module : both_forms) {
    expect(under_runner(module, "fixtures"), 0, {"500 new"});
    expect(alone(module, {"--property", "fixtures", "--log_level=message"}), 0,
           {"Running 1 test case", "500 new", "No errors detected"});
  }
}

BOOST_AUTO_TEST_CASE(workers_get_the_modules_own_arguments) {
  expect(alone(LINKED, {"--run_test=outer", "--", "--object"}), boost_failure_status,
         {"--object == --object"});
}

BOOST_AUTO_TEST_CASE(an_input_cannot_break_the_junit_log) {
  const ScratchDir scratch;
  expect(
      alone(LINKED, {"--run_test=failing/markup", "--logger=JUNIT,all,junit.xml"}, {.cwd = scratch.path()}),
      boost_failure_status);
  const std::string junit = scratch.read("junit.xml");
  BOOST_TEST(count(junit, "]]>") == count(junit, "<![CDATA["), junit);
  expect(run({runner_path(), "replay", "-", "--binary", LINKED, "--db", "none"}, {.input = junit}), 1,
         {R"({"text": "]]><&"})"});
}

BOOST_AUTO_TEST_CASE(replay_runs_in_the_process_itself) {
  const ScratchDir scratch;
  const std::string passing = scratch.write("passing.json", R"({"input": {"n": 0}})");
  const std::string failing = scratch.write("failing.json", R"({"input": {"n": 99}})");
  for (const std::string& module : both_forms) {
    expect(run({module, "--property", "fixtures", "--replay", passing}), 0, {"fixtures passed"});
    expect(run({module, "--property", "require", "--replay", failing}), 1, {"[99 >= 20]"});
    expect(run({module, "--property", "segfault", "--replay", failing},
               {.env = {{"ASAN_OPTIONS", "handle_segv=0"}, {"UBSAN_OPTIONS", ""}}}),
           128 + SIGSEGV);
  }
  expect(run({LINKED, "--property", "chekc", "--replay", failing}), 2, {"did you mean check"});
}

BOOST_AUTO_TEST_CASE(ctest_has_the_ordinary_cases_and_each_property_once) {
  const ScratchDir scratch;
  scratch.write("CTestTestfile.cmake", "include([[" MODULES "/tests.cmake]])\n");
  const auto ctest = [&](const Words& options) {
    Words words = {"ctest", "-C", CONFIGURATION, "--output-on-failure"};
    words.insert(words.end(), options.begin(), options.end());
    return run(words, {.cwd = scratch.path(),
                       .env = {{"COPPICE_BUDGET", "5m"}, {"COPPICE_SEED", "1"}, {"COPPICE_DB", "none"}}});
  };
  expect(ctest({"-N"}), 0,
         {"linked_module.plain\n", "header_only_module.fixtures\n", "linked_module.parked (Disabled)",
          "linked_module.ordinary_disabled (Disabled)", "Total Tests: 28\n"});
  expect(ctest({"-N", "-L", "property"}), 0, {"Total Tests: 18\n"});
  expect(ctest({"-R", "declined"}), 0,
         {"linked_module.declined (Skipped)", "header_only_module.ordinary_declined (Skipped)"});
  expect(ctest({"-L", "quick"}), 0, {"0 tests failed out of 2"});
  expect(ctest({"-R", "failing/ordinary_fails|segfault"}), 8,
         {"4 tests failed out of 4", "as intended", R"({"n": 30})"});
}

}  // namespace coppice::test
