// add_property_test through find_package. Building is slow, so each project checks many things.
#include "cmake/project.hpp"

namespace coppice::test {
namespace {

void check_twins(const Words& options, const std::string& callback) {
  const Project project("graph");
  BOOST_TEST(!contains(project.configure_installed(options), "Warning"));
  project.build();

  const RunResult tests = project.ctest({"-L", "property"});
  BOOST_TEST(tests.status == 0, tests.output);
  CHECK_CONTAINS(tests.output, "graph_props.libraries_are_twins");
  CHECK_CONTAINS(tests.output, "0 tests failed out of 2");
  BOOST_TEST(run({project.built("production")}).status == 0);
  BOOST_TEST(!contains(run_ok({"nm", project.built("production")}), "__sanitizer_cov"));

  const std::string binary = project.built("tests/graph_props");
  BOOST_TEST(read_file(project.built("coppice-tests.txt")) == binary + "\n");
  const std::string listing = run_ok({binary, "--list"});
  CHECK_CONTAINS(listing, "libz.so");
  CHECK_CONTAINS(listing, project.built("src/libvendor.so"));
  BOOST_TEST(!contains(listing, "vendor_base"));
  CHECK_CONTAINS(run_ok({"sh", "-c", "nm coppice-twins/libcore.*.a"}, {.cwd = project.built("")}), callback);
}

void check_guided_search(const Words& options) {
  const Project project("five");
  project.configure_installed(options);
  project.build();
  const RunResult guided = project.ctest_until_failure();
  BOOST_TEST(guided.status != 0);
  CHECK_CONTAINS(squeezed(guided.output), R"("input":{"numbers":[417,93,805,266,571]})");

  const std::string binary = project.built("five_props");
  BOOST_TEST(seeded_search(installed_runner, binary, "200000").status == 1);
  const RunResult blind = seeded_search(installed_runner, binary, "200000", "none");
  BOOST_TEST(blind.status == 0, blind.output);
}

const Words gcc_ninja_release = {"-GNinja", "-DCMAKE_C_COMPILER=gcc", "-DCMAKE_CXX_COMPILER=g++",
                                 "-DCMAKE_BUILD_TYPE=Release"};
const Words clang_make = {"-GUnix Makefiles", "-DCMAKE_C_COMPILER=clang", "-DCMAKE_CXX_COMPILER=clang++"};

}  // namespace

BOOST_AUTO_TEST_CASE(twins_with_gcc_and_ninja) { check_twins(gcc_ninja_release, "cov_trace_pc\n"); }
BOOST_AUTO_TEST_CASE(twins_with_clang_and_make) { check_twins(clang_make, "cov_trace_pc_guard\n"); }
BOOST_AUTO_TEST_CASE(coverage_finds_five_numbers_with_gcc) { check_guided_search(gcc_ninja_release); }
BOOST_AUTO_TEST_CASE(coverage_finds_five_numbers_with_clang) { check_guided_search(clang_make); }

BOOST_AUTO_TEST_CASE(options_and_broken_binaries_in_a_multi_config_build) {
  const Project project("options");
  const std::string warnings = squeezed(project.configure_installed({"-GNinja Multi-Config"}));
  CHECK_CONTAINS(warnings, squeezed("zipper will not be instrumented, because zipper links ZLIB::ZLIB"));
  project.build({"--config", "Release"});

  const RunResult passing = project.ctest({"-C", "release", "-L", "second", "--timeout", "0.01"});
  BOOST_TEST(passing.status == 0, passing.output);
  CHECK_CONTAINS(passing.output, "0 tests failed out of 1");

  const std::string tests = squeezed(project.ctest({"-C", "Release", "--show-only=json-v1"}).output);
  CHECK_CONTAINS(tests, R"("value":["first","property","second"])");
  CHECK_CONTAINS(tests, R"({"name":"PROCESSORS","value":2})");

  const std::string binary = project.built("Release/configured");
  expect(seeded_search(installed_runner, binary, "10"), 0);
  const RunResult fuzzed = run({installed_runner, "fuzz", project.built(""), "--runs", "10", "--jobs", "1",
                                "--db", project.built("db")});
  CHECK_CONTAINS(fuzzed.output, "configured.runs_as_configured");
  BOOST_TEST(!contains(fuzzed.output, "FAILED"), fuzzed.output);
  const std::string example = project.source("example.json");
  write_file(example,
             R"({"target": "configured", "property": "runs_as_configured", "input": {"unused": true}})");
  const Words replay = {installed_runner, "replay", example, "--binary", binary, "--db", "none"};
  expect(run(replay), 0, {"PASSED"});
  expect(run(replay + Words{"--debug"}), 0, {"runs_as_configured passed"});

  const std::string settings = read_file(binary);
  for (const std::string& value :
       Words{"1h30m", "250ms", "1G", "Release", project.source("kept"), project.built("work here")}) {
    BOOST_TEST(contains(settings, value + '\0'), value);
  }
  CHECK_CONTAINS(read_file(project.built("coppice-tests-Release.txt")), binary + "\n");

  const RunResult broken = project.ctest({"-C", "Release", "-LE", "second"});
  CHECK_CONTAINS(broken.output, "3 tests failed out of 3");
  CHECK_CONTAINS(broken.output, "Build the target unbuilt first");
  CHECK_CONTAINS(broken.output, "empty has no property");
  CHECK_CONTAINS(broken.output, "no licence; \"giving\" ${up} ]]");

  const RunResult unchosen = project.ctest();
  BOOST_TEST(unchosen.status != 0);
  CHECK_CONTAINS(unchosen.output, "Run ctest -C with one of");
}

BOOST_AUTO_TEST_CASE(mistakes_are_configure_errors) {
  const Project project("mistakes");
  const RunResult result = project.configure({"-GNinja", find_coppice});
  BOOST_TEST(result.status != 0);
  const std::string errors = squeezed(result.output);
  for (const char* expected : {
           "(first): 'BUGDET' is not an option. The options are: SOURCES",
           "(after_sources): 'LIBS' is not an option or a source file",
           "(after_libraries): 'BUGDET' is not an option or a known library",
           "(after_properties): 'BUGDET' is not an option or a test property",
           "(odd_properties): PROPERTIES gives LABELS no value",
           "(no_sources): there are no SOURCES",
           "(no_value): BUDGET has no value",
           "(values): BUDGET cannot be '10x'. Write a duration such as",
           "(values): MAX_BUDGET cannot be 'auto'",
           "(values): MEMORY_LIMIT cannot be 'lots'. Write a size",
           "(values): COVERAGE cannot be 'edges'. Choose auto, pc-guard",
           "(values): JOBS cannot be '0'",
           "(values): SANITIZERS cannot be 'adress'",
           "(uninitialised): MemorySanitizer needs all code to be built with it",
           "(other_runtime): the test is compiled with -stdlib=libc++, and this Coppice was built for "
           "libstdc++",
       }) {
    CHECK_CONTAINS(errors, squeezed(expected));
  }
  BOOST_TEST(!contains(errors, "(correct)"), result.output);
}

BOOST_AUTO_TEST_CASE(packages_hold_the_product_and_name_its_dependencies) {
  const ScratchDir scratch;
  run_ok(
      {"cpack", "-C", CONFIGURATION, "-B", scratch.path(), "--config", build_dir() + "/CPackConfig.cmake"});
  const auto shell = [&](const std::string& line) {
    return run_ok({"sh", "-c", line}, {.cwd = scratch.path()});
  };
  const std::string depends = shell("dpkg-deb --field *.deb Depends");
  for (const char* package : {"cmake", "git", "libcapstone", "libsqlite3"}) CHECK_CONTAINS(depends, package);
  for (const std::string& files : {shell("dpkg-deb --contents *.deb"), shell("tar tf *.tar.gz")}) {
    for (const char* file : {"bin/coppice\n", "libcoppice.a", "include/coppice/coppice.hpp",
                             "cmake/Coppice/CoppiceConfigVersion.cmake"}) {
      CHECK_CONTAINS(files, file);
    }
  }
}

}  // namespace coppice::test
