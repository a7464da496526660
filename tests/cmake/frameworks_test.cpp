// GoogleTest, Catch2 and doctest projects, and what the linker is made to keep.
#include <boost/test/unit_test.hpp>
#include <set>

#include "base/text.hpp"
#include "cmake/project.hpp"

namespace coppice::test {
namespace {

using detail::concat;

struct Framework {
  std::string target;
  std::string message;  // Of the planted bug.
  std::string unfit;    // What is said of a body that cannot work.
  Words alone;          // Runs the planted bug, and writes report.xml.
};

const std::vector<Framework> frameworks = {
    {"googletest",
     "Expected: is < 10",
     "cannot have the style \"threadsafe\"",
     {"--gtest_filter=*.planted", "--gtest_output=xml:report.xml"}},
    {"catch2", "with expansion: 10 < 10", "a SECTION cannot", {"planted", "-r", "junit", "-o", "report.xml"}},
    {"doctest",
     "values: REQUIRE( 10 <  10 )",
     "a SUBCASE cannot",
     {"-tc=planted", "-r=junit", "-o=report.xml"}}};

RunResult search(const std::string& binary, const std::string& property, const RunOptions& options = {}) {
  return run({installed_runner, "run", binary, "--property", property, "--seed", "1", "--runs", "300", "--db",
              "none"},
             options);
}

// "Passed", "Failed", "Skipped" or "Not Run (Disabled)" after the name of each test that `options` select.
std::multiset<std::string> results_of(const Project& project, const Words& options) {
  const RunResult result =
      run(Words{"ctest"} + options, {.cwd = project.built(""), .env = {{"COPPICE_DB", "none"}}});
  std::multiset<std::string> results;
  for (const std::string_view line : detail::lines_of(result.output)) {
    if (!contains(line, " #") || !line.ends_with(" sec")) continue;
    const std::size_t name = line.find(": ") + 2;
    const std::size_t dots = line.find(" ..", name);
    const std::size_t verdict = line.find_first_not_of(" .*", dots);
    results.insert(concat(line.substr(name, dots - name), ' ',
                          line.substr(verdict, line.find("  ", verdict) - verdict)));
  }
  return results;
}

void check_ordinary_cases(const Project& project) {
  std::multiset<std::string> own;
  for (const std::string& result : results_of(project, {"-R", "^own:"})) own.insert(result.substr(4));
  BOOST_TEST(own.size() == 18);
  BOOST_TEST(own.count("Ordinary.Skips Skipped") == 1);
  BOOST_TEST(own.count("ordinary fails Failed") == 2);
  BOOST_TEST(results_of(project, {"-E", "^own:", "-LE", "property"}) == own,
             boost::test_tools::per_element());
  BOOST_TEST(results_of(project, {"-L", "quick"}).size() == 2);
}

void check_life_of_a_bug(const Project& project, const Framework& framework) {
  const std::string binary = project.built(framework.target);
  const RunResult found = search(binary, "planted");
  expect(found, 1, {"(check)", R"({"n": 10})", framework.message, "half is 5", framework.target + ".cpp:"});
  BOOST_TEST(found.output.find("half is") == found.output.rfind("half is"), found.output);

  const Words promote = {installed_runner, "promote", "-", "--examples", project.source("regressions")};
  const RunResult alone =
      run(Words{binary, "--seed=1", "--runs=300"} + framework.alone, {.cwd = project.built("")});
  BOOST_TEST(alone.status == 1, alone.output);
  const std::string report = read_file(project.built("report.xml"));
  CHECK_CONTAINS(report, "<failure");
  expect(run(promote, {.input = report}), 0, {"planted"});
  expect(run({installed_runner, "run", binary, "--property", "planted", "--budget", "0", "--db", "none"}), 1,
         {"regressions/" + framework.target + "/planted/"});

  const std::string log = project.built("log");
  write_file(log, found.output);
  expect(run({installed_runner, "replay", log, "--binary", binary, "--db", "none", "--debug"},
             {.input = "bt\n"}),
         0, {"coppice::detail::fail_check", "in planted_coppice::property"});
}

void check_common_properties(const Project& project, const Framework& framework) {
  const std::string binary = project.built(framework.target);
  expect(search(binary, "fresh_fixture"), 0);
  expect(search(binary, "wraps.unsigned char"), 1, {R"({"n": 128})"});
  expect(search(binary, "wraps.std::common_type_t<int, long>"), 0);
  expect(search(binary, "on_a_thread"), 1, {R"({"n": 30})"});
  expect(search(binary, "fails_and_skips"), 1, {"1 == 2"});
  expect(search(binary, "skips"), 77, {"needs a quantum computer"});
  const RunResult unfit = search(binary, "unfit");
  BOOST_TEST(unfit.status != 0);
  CHECK_CONTAINS(unfit.output, framework.unfit);
}

void check_frameworks(const std::string& compiler) {
  const Project project("frameworks");
  project.configure_installed({"-GNinja", "-DCMAKE_CXX_COMPILER=" + compiler});
  project.build();
  check_ordinary_cases(project);
  for (const Framework& framework : frameworks) {
    BOOST_TEST_CONTEXT(framework.target) {
      check_life_of_a_bug(project, framework);
      check_common_properties(project, framework);
    }
  }

  const std::string googletest = project.built("googletest");
  expect(search(googletest, "fixture_steps"), 1, {R"({"n": 40})", "left_behind"});
  expect(search(googletest, "dies"), 1, {R"({"n": 50})", "failed to die"});
  expect(search(googletest, "mocked"), 1, {R"({"n": 60})", "Uninteresting mock function call"});
  expect(search(googletest, "leaks_a_mock"), 2, {"should be deleted but never is"});
  expect(search(googletest, "skips_natively"), 77, {"not today"});
  expect(search(googletest, "planted", {.env = {{"SKIP_ALL", "1"}}}), 77, {"the environment declines"});
  expect(search(googletest, "fresh_fixture", {.env = {{"FAIL_AFTERWARDS", "1"}}}), 2, {"exit status 9"});
  expect(run({googletest, "--gtest_filter=*.skips"}), 0, {"[  SKIPPED ] 1 test"});
  BOOST_TEST(!contains(search(googletest, "fresh_fixture").output, "libgtest"));
  expect(run({project.built("doctest"), "--property", "forgets", "--seed", "1", "--runs", "10000"}), 0);
  expect(search(project.built("catch2"), "generates"), 2, {"GENERATE cannot"});
}

}  // namespace

BOOST_AUTO_TEST_CASE(frameworks_with_gcc) { check_frameworks("g++"); }
BOOST_AUTO_TEST_CASE(frameworks_with_clang) { check_frameworks("clang++"); }

BOOST_AUTO_TEST_CASE(nothing_that_is_linked_goes_unnoticed) {
  const Project project("linking");
  project.configure_installed({"-GUnix Makefiles"});
  project.build();

  const std::string plain = project.built("plain");
  expect(search(plain, "in_STATIC"), 1, {"held.cpp"});
  expect(search(plain, "in_SHARED"), 1, {"held.cpp"});
  expect(run({installed_runner, "run", plain, "--property", "guesses", "--seed", "1", "--runs", "200000",
              "--db", "none"}),
         1, {"libprebuilt.a", "k#9Q"});

  expect(search(project.built("mixed"), "swallowed"), 1, {"(check)", R"({"n": 10})"});
  expect(search(project.built("mixed"), "mocked"), 1, {"(check)", R"({"n": 20})", "never called"});
  expect(search(project.built("smuggled"), "any"), 2, {"the option GOOGLETEST"});

  expect(search(project.built("with_prebuilt_table"), "grows"), 0);
  expect(search(project.built("with_built_table"), "grows"), 0);
  expect(search(project.built("with_built_table"), "asserts"), 1, {"Table().size == 1"});
  expect(run({project.built("with_built_table"), "--list"}), 0, {"the announcer is linked"});

  expect(search(plain, "fresh_fixture"), 0);
  expect(search(plain, "fresh_fixture", {.env = {{"LIMIT", "lots"}}}), 2,
         {".memory_limit of COPPICE_SETTINGS at"});
  const Words copies = {installed_runner, "run", plain, "--property", "copies.std::string", "--db", "none"};
  expect(run(copies), 0, {" 0 new"});
  expect(run(copies + Words{"--runs", "30"}), 0, {" 30 new"});
  CHECK_CONTAINS(squeezed(project.ctest({"-R", "copies.int", "--show-only=json-v1"}).output),
                 R"({"name":"PROCESSORS","value":3})");
}

}  // namespace coppice::test
