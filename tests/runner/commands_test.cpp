// The commands that work on what runs have found.
#include "base/text.hpp"
#include "project.hpp"

using namespace coppice::test;

BOOST_FIXTURE_TEST_SUITE(commands, GitProject)

BOOST_AUTO_TEST_CASE(help_version_and_usage) {
  expect(coppice({"-C", dir.path("missing"), "list"}), 2, {"cannot enter"});
  expect(coppice({"--db", elsewhere.write("junk.db", "junk"), "list"}), 2, {"junk.db"});
  expect(coppice({"--version"}), 0, {"coppice " COPPICE_VERSION});
  const std::string help = coppice({"--help"}).output;
  BOOST_TEST(help.find("\n  run ") < help.find("\n  list "));
  BOOST_TEST(help.find("\n  list ") < help.find("\n  gc "));
  expect(coppice({"run", "--help"}), 0, {"--budget"});
  expect(coppice({}), 2, {"promote"});
  expect(coppice({"lsit"}), 2, {"did you mean list"});
  expect(coppice({"show"}), 2, {"coppice show --help"});
  expect(coppice({"promote"}), 2, {"--all"});
}

BOOST_AUTO_TEST_CASE(bash_completes_commands_flags_values_and_ids) {
  const auto completed = [&](const Words& words) {
    const std::string script = R"(source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                                  _coppice "$1"; printf %s "${COMPREPLY[*]}")";
    return run_ok(
        Words{"bash", "-c", script, source_dir() + "/runner/cli/coppice.bash", runner_path()} + words,
        {.cwd = dir.path()});
  };
  BOOST_TEST(completed({"re"}) == "replay report rename");
  BOOST_TEST(completed({"run", "--s"}) == "--seed --shard --strategy --shrink-limit");
  BOOST_TEST(completed({"fuzz", "--coverage", "b"}) == "bts breakpoints");
  BOOST_TEST(completed({"show", ""}) == "");
  const std::string id = find_bug();
  BOOST_TEST(completed({"promote", ""}) == id);
  BOOST_TEST(completed({"promote", "--name", ""}) == "");
}

BOOST_AUTO_TEST_CASE(looking_creates_no_database) {
  expect(coppice({"list"}), 0, {"No failures"});
  BOOST_TEST(listed().empty());
  expect(coppice({"replay"}), 0, {"nothing to replay"});
  expect(coppice({"show", "abc"}), 2, {"no database"});
  BOOST_TEST(!dir.exists(".git/coppice"));
}

BOOST_AUTO_TEST_CASE(a_failure_is_open_then_fixed_then_regressed) {
  dir.write("bug", "");
  const std::string broken = repo.commit("Break prices");
  const std::string id = find_bug();
  BOOST_TEST(state() == "open");
  BOOST_TEST(listed().at(0).at("first_commit").text() == broken);
  dir.write("deep/er/file", "");
  expect(coppice({"list"}, {.cwd = dir.path("deep/er")}), 0, {id, "open", "check", "shop_props.prices"});
  expect(coppice({"replay"}, {.cwd = dir.path("deep/er")}), 1, {id});

  dir.remove("bug");
  repo.commit("Mend prices");
  expect(check("prices"), 0, {id + " passes now"});
  BOOST_TEST(state() == "fixed");
  expect(coppice({"show", id.substr(0, 4)}), 0,
         {"is fixed", "Break prices", "Mend prices", "\"cents\": 1000"});

  dir.write("bug", "");
  repo.commit("Break prices again");
  expect(check("prices"), 1, {"regressed"});
  BOOST_TEST(state() == "regressed");

  expect(coppice({"forget", id}), 0);
  BOOST_TEST(listed().empty());
  expect(coppice({"forget", id}), 2, {id, "coppice list"});
}

BOOST_AUTO_TEST_CASE(a_promoted_example_outlives_the_database) {
  const std::string id = find_bug();
  expect(coppice({"promote", id, "--name", "../escape"}), 2);
  expect(coppice({"promote", id, "--name", "a thousand"}), 0, {"Wrote"});
  const std::string path = "regressions/shop_props/prices/a thousand.json";
  BOOST_TEST(Json::parse(dir.read(path)).at("input").compact() == R"({"cents":1000})");
  expect(coppice({"promote", "--all"}), 0, {"Already promoted"});

  dir.remove(".git/coppice");
  expect(check("prices"), 1, {"a thousand.json"});
  expect(coppice({"replay", path}), 1, {"\"cents\": 1000"});
  expect(coppice({"promote", path, "--known", "next release"}), 0, {"Updated"});
  expect(check("prices"), 0, {"next release"});
  dir.remove("bug");
  expect(coppice({"replay", path}), 0, {"PASSED"});
}

BOOST_AUTO_TEST_CASE(a_fresh_clone_promotes_from_a_log) {
  dir.write("bug", "");
  const std::string log = search().output;
  repo.git({"clone", "-q", ".", elsewhere.path("clone")});
  const RunOptions piped{.cwd = elsewhere.path("clone"), .input = log};
  const std::string file = "/shop_props/prices/" + listed().at(0).at("id").text() + ".json";

  expect(coppice({"promote", "-"}, piped), 0);
  BOOST_TEST(elsewhere.exists("clone/regressions" + file));

  elsewhere.write("clone/CMakeLists.txt", "# add_property_test(shop_props SOURCES old.cpp)\n");
  expect(coppice({"promote", "-"}, piped), 2, {"--examples"});
  elsewhere.write(
      "clone/tests/CMakeLists.txt",
      "add_property_test(\n  shop_props  # (new)\n  EXAMPLES \"${CMAKE_CURRENT_SOURCE_DIR}/my cases\")");
  expect(coppice({"promote", "-"}, piped), 0);
  BOOST_TEST(elsewhere.exists("clone/tests/my cases" + file));
  expect(coppice({"promote", "-"}, {.cwd = piped.cwd, .input = "All tests passed.\n"}), 2, {"no failure"});

  // A build tree leads to the binary, although nothing was ever run here.
  expect(coppice({"replay", "-"}, piped), 2, {"--binary"});
  elsewhere.write("clone/out/debug/CMakeCache.txt", "");
  elsewhere.write("clone/out/debug/coppice-tests.txt", PROPS "\n");
  expect(coppice({"replay", "-"}, piped), 1, {"\"cents\": 1000"});
}

BOOST_AUTO_TEST_CASE(a_junit_file_gives_the_exact_value) {
  const std::string input = R"({"name":"<a> &amp; \"]]> )"
                            "\uFFFF\"}";
  dir.write("other_bug", "");
  add_example("names/typed", R"({"input":)" + input + '}');
  dir.write("build/CTestTestfile.cmake", "add_test(names \"" + runner_path() + "\" run \"" PROPS "\")\n");
  run({"ctest", "--output-junit", "junit.xml"}, {.cwd = dir.path("build")});
  dir.remove("regressions");
  expect(coppice({"promote", "build/junit.xml", "--name", "promoted"}), 0);
  BOOST_TEST(Json::parse(dir.read("regressions/shop_props/names/promoted.json")).at("input").compact() ==
             Json::parse(input).compact());
}

BOOST_AUTO_TEST_CASE(an_altered_log_is_refused) {
  dir.write("bug", "");
  for (const char* source : {"search", "database"}) {
    std::string log = search().output;
    BOOST_TEST(said().at("failures").items().at(0).at("source").text() == source);
    expect(coppice({"replay", "-"}, {.input = log}), 1);
    log.insert(log.find("1000}"), "7");
    expect(coppice({"promote", "-"}, {.input = log}), 2, {listed().at(0).at("id").text() + " was altered"});
  }
  BOOST_TEST(!dir.exists("regressions"));
}

BOOST_AUTO_TEST_CASE(exports_merge_into_another_database) {
  expect(search(), 0);
  const std::string id = find_bug();
  const std::string exported = elsewhere.path("export.db");
  const Words other{"--db", elsewhere.path("other.db")};
  expect(coppice({"export", exported}), 0, {"1 failure"});
  expect(coppice(Words{"merge", elsewhere.write("junk.db", std::string(5000, 'x')), exported} + other), 2,
         {"junk.db", "Merged 1 database"});
  expect(coppice(Words{"gc"} + other), 0, {"1 failure"});
  expect(coppice(Words{"gc"} + other), 0, {"Dropped 0"});
  expect(coppice({"list"}, {.env = {{"COPPICE_DB", other[1]}}}), 0, {id});
  expect(check("prices", other), 1, {id});
}

BOOST_AUTO_TEST_CASE(samples_follow_the_seed) {
  const auto sample = [&](const std::string& seed) {
    const std::string output =
        coppice({"sample", PROPS, "--property", "prices", "--count", "5", "--seed", seed}).output;
    return output.substr(output.find('\n'));
  };
  BOOST_TEST(contains(sample("1"), "{\"cents\":"));
  BOOST_TEST(sample("1") == sample("1"));
  BOOST_TEST(sample("1") != sample("2"));
}

BOOST_AUTO_TEST_CASE(bisect_names_the_commit_and_skips_broken_builds) {
  dir.write("CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.25)\nproject(shop NONE)\n"
            "add_custom_target(shop_props test ! -e broken WORKING_DIRECTORY \"${CMAKE_SOURCE_DIR}\")\n");
  run_ok({"cmake", "-S", dir.path(), "-B", dir.path("build"), "-G", "Ninja"});
  const std::string good = repo.commit("Build");
  dir.write("broken", "");
  const std::string broken = repo.commit("Break the build");
  dir.remove("broken");
  repo.commit("Mend the build");
  dir.write("bug", "");
  const std::string guilty = repo.commit("Break prices");
  dir.write("README", "");
  repo.commit("Document");
  const std::string id = find_bug();

  repo.git({"bisect", "start", "HEAD", good});
  BOOST_TEST(contains(repo.git({"bisect", "run", runner_path(), "replay", id, "--bisect"}),
                      guilty + " is the first bad commit"));
  repo.checkout(broken);
  expect(coppice({"replay", id, "--bisect"}), 125, {"does not build"});
  expect(coppice({"replay", "0123456789", "--bisect"}), 128);
}

BOOST_AUTO_TEST_CASE(debug_hands_the_input_to_gdb) {
  const std::string id = find_bug();
  // A stand-in, since containers often forbid ptrace. It runs what follows --args.
  const std::string gdb =
      elsewhere.write("gdb", "#!/bin/sh\nwhile [ \"$1\" != --args ]; do shift; done\nshift\nexec \"$@\"\n");
  run_ok({"chmod", "+x", gdb});
  const RunResult result =
      coppice({"replay", id, "--debug"}, {.cwd = dir.path("build"), .env = {{"PATH", elsewhere.path()}}});
  BOOST_TEST(result.status != 0);
  BOOST_TEST(contains(result.output, "cents < 1000"), result.output);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_CASE(without_git_the_database_is_in_the_build_tree, PlainProject) {
  const std::string id = find_bug();
  BOOST_TEST(dir.exists("build/coppice/corpus.db"));
  BOOST_TEST(listed().at(0).at("first_commit").is_null());
  expect(paste(text_after(check("prices").output, "Replay: ")), 1, {id});
  expect(coppice({"promote", id}), 0, {"regressions/shop_props/prices"});
}

BOOST_FIXTURE_TEST_CASE(no_property_takes_two_of_githubs_ten_errors, GitProject) {
  for (const char* bug : {"bug", "other_bug"}) dir.write(bug, "");
  add_example("prices/dear", R"({"input": {"cents": 1000}})");
  add_example("prices/aborts", R"({"input": {"cents": 60}})");
  add_example("names/markup", R"({"input": {"name": "<a>"}})");
  const std::string log =
      coppice({"run", PROPS}, {.env = {{"GITHUB_ACTIONS", "true"}, {"GITHUB_STEP_SUMMARY", ""}}}).output;
  Words levels;
  for (const std::string_view line : coppice::detail::lines_of(log)) {
    if (line.starts_with("::")) levels.emplace_back(line.substr(0, line.find(' ')));
  }
  BOOST_TEST(levels == (Words{"::error", "::error", "::warning"}), log);
}
