// The projects in examples/, and the demo, as a newcomer would run them.
#include "cmake/project.hpp"

namespace coppice::test {
namespace {

const Words gcc = {"-GNinja", "-DCMAKE_CXX_COMPILER=g++"};
const std::map<std::string, std::string> replay_only = {{"COPPICE_BUDGET", "0"}};

void check_passes(const RunResult& result) { BOOST_TEST(result.status == 0, result.output); }

// Failure, promote, fix; then the bug returns, and the example alone catches it.
void walk_through_quickstart(const Project& project, const std::string& folder, const std::string& runner) {
  const GitRepo repo(project.source(""));
  repo.commit("Escape HTML");
  const RunOptions in_folder{.cwd = project.source(folder)};
  const Words target = {"--target", "html_props"};
  project.build(target);

  const RunResult found = project.ctest_until_failure();
  BOOST_TEST(found.status != 0);
  CHECK_CONTAINS(found.output, "html_props.cpp:9");
  CHECK_CONTAINS(found.output, R"("input": {"text": "&)");
  BOOST_TEST(repo.git({"status", "--porcelain"}) == "");

  run_ok({"sh", "-c", text_after(found.output, "Promote:")}, in_folder);
  const std::string example = repo.git({"ls-files", "--others", "--exclude-standard"});
  BOOST_TEST_REQUIRE(example.starts_with(folder + "regressions/html_props/roundtrip/"), example);
  BOOST_TEST_REQUIRE(!contains(example, "\n"), example);
  CHECK_CONTAINS(read_file(project.source(example)), R"("input": {"text": "&)");

  run_ok({"git", "apply", "fix.patch"}, in_folder);
  project.build(target);
  check_passes(project.ctest({}, replay_only));
  check_passes(seeded_search(runner, project.built(folder + "html_props"), "2000"));

  run_ok({"git", "apply", "--reverse", "fix.patch"}, in_folder);
  run_ok({"rm", "-r", project.source(".git/coppice")});
  project.build(target);
  const RunResult returned = project.ctest({}, replay_only);
  BOOST_TEST(returned.status != 0);
  CHECK_CONTAINS(returned.output, example);
}

}  // namespace

BOOST_AUTO_TEST_CASE(quickstart_on_a_moved_installation) {
  const Project project("examples/quickstart");
  project.configure_installed(gcc);
  walk_through_quickstart(project, "", installed_runner);
}

BOOST_AUTO_TEST_CASE(demo_with_clang_on_the_same_installation) {
  const std::string output =
      run_ok({source_dir() + "/scripts/demo", "--installed", INSTALL_PREFIX}, {.env = {{"CXX", "clang++"}}});
  for (const char* part : {"FAILED html_props.roundtrip", "entity.json", "100% tests passed"})
    CHECK_CONTAINS(output, part);
}

// The project's global flags would harm Coppice if they reached it. CTest runs this case by name.
BOOST_AUTO_TEST_CASE(quickstart_through_fetch_content, *boost::unit_test::disabled()) {
  const Project project("fetched");
  project.add("examples/quickstart", "quickstart");

  // A repository of the files as they are now, committed or not.
  for (const std::string directory : {"cmake-modules", "corpus", "lib", "runner"}) {
    project.add(directory, "origin/" + directory);
  }
  write_file(project.source("origin/CMakeLists.txt"), read_file(source_dir() + "/CMakeLists.txt"));
  GitRepo(project.source("origin")).commit("The product, without its tests");
  write_file(project.source(".gitignore"), "/origin/\n");

  const RunResult configured =
      project.configure({"-GNinja", "-DCMAKE_CXX_COMPILER=clang++", "-DBUILD_TESTING=ON",
                         "-DCMAKE_CXX_FLAGS=-fsanitize=undefined"});
  BOOST_TEST_REQUIRE(configured.status == 0, configured.output);
  const std::string coppice = project.built("_deps/coppice-build");
  walk_through_quickstart(project, "quickstart/", coppice + "/bin/coppice");

  const std::string needed = run_ok({"nm", "--undefined-only", coppice + "/lib/libcoppice.a"});
  BOOST_TEST(!contains(needed, "U __ubsan_handle"));
  BOOST_TEST(!contains(needed, "U __asan_report"));
  CHECK_CONTAINS(project.ctest({"-N"}).output, "Total Tests: 1\n");
}

BOOST_AUTO_TEST_CASE(rapidjson_misreads_a_double_unless_asked_for_full_precision) {
  const Project project("examples/json_doubles");
  project.configure_installed({"-GNinja", "-DCMAKE_CXX_COMPILER=clang++"});
  project.build();
  const RunResult fixed = seeded_search(installed_runner, project.built("price_props"), "10000");
  check_passes(fixed);
  CHECK_CONTAINS(fixed.output, "1 replayed");

  project.configure_installed({"-DFULL_PRECISION=OFF"});
  project.build();
  const RunResult replayed = project.ctest({}, replay_only);
  BOOST_TEST(replayed.status != 0);
  CHECK_CONTAINS(replayed.output, "misread.json");

  run_ok({"rm", "-r", project.source("regressions")});
  const RunResult found = seeded_search(installed_runner, project.built("price_props"), "10000");
  BOOST_TEST(found.status == 1);
  CHECK_CONTAINS(found.output, "COPPICE_CHECK(read_price(json) == price) failed");
}

BOOST_AUTO_TEST_CASE(a_grammar_finds_that_rapidjson_takes_half_a_surrogate_pair) {
  const Project project("examples/json_grammar");
  project.configure_installed(gcc);
  project.build();
  check_passes(seeded_search(installed_runner, project.built("minify_props"), "5000"));

  project.configure_installed({"-DCHECK_ENCODING=OFF"});
  project.build();
  const RunResult found = seeded_search(installed_runner, project.built("minify_props"), "50000");
  BOOST_TEST(found.status == 1);
  CHECK_CONTAINS(found.output, R"({"json": "\"\\udcaa\""})");
}

BOOST_AUTO_TEST_CASE(kv_store_differs_from_its_model_only_with_the_bug) {
  const Project project("examples/kv_store");
  project.configure_installed(gcc);
  project.build();
  check_passes(seeded_search(installed_runner, project.built("kv_store_tests"), "1000"));

  project.configure_installed({"-DKV_STORE_BUG=ON"});
  project.build();
  const RunResult found = project.ctest_until_failure();
  CHECK_CONTAINS(found.output, "1 tests failed out of 3");
  CHECK_CONTAINS(found.output, "is back from the dead");
  CHECK_CONTAINS(squeezed(found.output), "6.flush()7.compact()");
}

}  // namespace coppice::test
