// Traces and budgets, through the `coppice` program and through `ctest`.
#include <cmath>

#include "base/files.hpp"
#include "tests/runner/project.hpp"

namespace coppice::test {

struct Vault : GitProject {
  RunResult lock(const Words& flags = {}) const { return check("lock", Words{"--seed", "1"} + flags); }
  Json trace() const { return said().at("traces").items().at(0); }
  void add_story() const { add_example("lock/story", R"({"trace": ["tried", "opened"]})"); }

  Json status_of_lock() const {
    const Json status = Json::parse(coppice({"status", "--json"}).output);
    return status.at("properties").items().at(1);
  }

  std::string find_jam() const {
    dir.write("bug", "");
    repo.commit("Jam");
    expect(lock({"--runs", "2000"}), 1);
    return said().at("failures").items().at(0).at("id").text();
  }

  // The time that each test of a `ctest` run was allowed. It searches for only a few executions of it.
  std::vector<double> shares(const Words& flags) const {
    dir.write("build/CTestTestfile.cmake", "include([[" DISCOVERY "]])\n" + tests_by_executions());
    for (const char* name : {"count", "lock", "weigh"}) elsewhere.remove(name);
    expect(run(Words{CTEST} + flags, {.cwd = dir.path(),
                                      .env = {{"COPPICE_TOTAL_BUDGET", "100h"},
                                              {"COPPICE_BUDGET", "1000h"},
                                              {"SOURCE_DATE_EPOCH", "1"},
                                              {"PWD", dir.path()}}}),
           0);
    std::vector<double> hours;
    for (const std::string& name : coppice::detail::names_in_folder(elsewhere.path())) {
      const Json json = Json::parse(elsewhere.read(name));
      hours.push_back(
          std::round(json.at("properties").items().at(0).at("budget_seconds").as_double() / 3600));
    }
    return hours;
  }

  std::string tests_by_executions() const {
    std::string text;
    for (const std::string name : {"count", "lock", "weigh"}) {
      text += "add_test(short_" + name + " [[" + runner_path() + "]] run [[" PROPS "]] --property " + name +
              " --budget 1000h --runs 10 --json [[" + elsewhere.path(name) + "]])\n";
    }
    return text;
  }
};

BOOST_FIXTURE_TEST_SUITE(traces, Vault)

BOOST_AUTO_TEST_CASE(a_recorded_trace_is_cut_once_the_bug_is_fixed_and_then_promoted) {
  const std::string id = find_jam();
  const std::string example = "regressions/vault_props/lock/" + id + ".json";
  expect(coppice({"status"}), 0, {"tried > jammed > opened", "Provisional"});
  expect(coppice({"promote", id}), 0, {"Wrote"});
  BOOST_TEST(!Json::parse(dir.read(example)).find("trace"));

  dir.remove("bug");
  repo.commit("Fix");
  expect(lock({"--runs", "200", "--require-traces"}), 0,
         {"Confirmed", "cut to the 2 of its 3", "promote " + id});
  expect(coppice({"promote", id}), 0, {"Updated"});
  BOOST_TEST(Json::parse(dir.read(example)).at("trace").compact() == R"(["tried","opened"])");

  expect(lock({"--runs", "200"}), 0);
  BOOST_TEST(said().at("traces").items().size() == 1U);
  BOOST_TEST(trace().at("reached_after_executions").as_uint() > 0U);
  BOOST_TEST(said().at("executions").as_uint() == 200U);
}

BOOST_AUTO_TEST_CASE(another_branch_does_not_cut_a_trace) {
  repo.branch("topic");
  find_jam();
  repo.checkout("main");
  const RunResult result = lock({"--runs", "200", "--require-traces"});
  expect(result, 0);
  BOOST_TEST(!contains(result.output, "warning"));
  BOOST_TEST(trace().at("provisional").as_bool());
  BOOST_TEST(trace().at("frames").items().size() == 3U);
}

BOOST_AUTO_TEST_CASE(auto_explains_itself_and_keeps_costs_by_commit) {
  expect(lock(), 0, {"(auto): it has no history"});
  add_story();
  const std::string first = repo.commit("Add a trace");
  expect(lock(), 0, {"Searching afresh", "story.json cost", "No cost on main"});
  const std::uint64_t executions = trace().at("reached_after_executions").as_uint();

  repo.branch("topic");
  dir.write("notes", "");
  const std::string second = repo.commit("Change nothing that matters");
  expect(lock(), 0, {"On main it costs", "1 times the executions"});
  BOOST_TEST(trace().at("reached_after_executions").as_uint() ==
             executions);  // The stored corpus gave no help.
  const std::vector<Json> costs = status_of_lock().at("traces").items().at(0).at("costs").items();
  BOOST_TEST_REQUIRE(costs.size() == 2U);
  BOOST_TEST(costs[0].at("commit").text() == second);
  BOOST_TEST(costs[1].at("commit").text() == first);
  expect(coppice({"status"}), 0, {"vault_props.lock: next budget about", "tried > opened", "median of 2"});

  repo.checkout("main");
  BOOST_TEST(status_of_lock().at("traces").items().at(0).at("costs").items().size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_trace_that_became_dear_is_called_out) {
  add_story();
  repo.commit("Add a trace");
  expect(lock({"--runs", "100"}), 0);
  repo.branch("topic");
  dir.write("stiff", "");
  repo.commit("Stiffen");
  expect(lock({"--runs", "5000"}), 0,
         {"much dearer to reach than on main", "after \"tried\", no input got to \"opened\"",
          "The closest input"});
  BOOST_TEST(trace().at("reached_after_executions").is_null());
  expect(lock({"--runs", "50", "--require-traces"}), 3);
}

BOOST_AUTO_TEST_CASE(a_fixed_time_prices_traces_only_when_nothing_is_stored) {
  add_example("lock/story", R"({"trace": ["tried"]})");
  expect(lock({"--budget", "20ms"}), 0);
  BOOST_TEST(trace().at("reached_after_executions").as_uint() == 1U);
  expect(lock({"--budget", "20ms"}), 0);
  BOOST_TEST(trace().at("reached").as_bool());
  BOOST_TEST(trace().at("reached_after_executions").is_null());
}

BOOST_AUTO_TEST_CASE(ctest_shares_a_total_among_the_tests_that_it_selects) {
  // Each leaves its share unused, and so to the next.
  BOOST_TEST(shares({"--test-dir", "build", "-R", "short"}) == (std::vector<double>{33, 50, 100}));
  BOOST_TEST(contains(dir.read("build/Testing/Temporary/LastTest.log"), "vault_props.count passed"));
  BOOST_TEST(shares({"--test-dir", "build", "-R", "short", "-E", "lock"}) == (std::vector<double>{50, 100}));
  BOOST_TEST(shares({"--test-dir", "build", "-R", "short", "--output-junit", "junit.xml", "-E",
                     "count|lock"}) == std::vector{100.0});
  BOOST_TEST(contains(dir.read("build/junit.xml"), "vault_props.weigh passed"));
  dir.write("build/numbers.txt", "4,5\n");  // Like any file of tests, it is named from the build tree.
  BOOST_TEST(shares({"--test-dir", "build", "-I", "numbers.txt"}) == (std::vector<double>{50, 100}));

  dir.write("CMakePresets.json", R"({"version": 3,
    "configurePresets": [{"name": "ci", "binaryDir": "${sourceDir}/build"}],
    "testPresets": [{"name": "two", "configurePreset": "ci", "output": {"verbosity": "verbose"},
                     "filter": {"include": {"name": "short_count|short_lock"}}}]})");
  BOOST_TEST(shares({"--preset", "two"}) == (std::vector<double>{50, 100}));
  BOOST_TEST(contains(dir.read("build/Testing/Temporary/LastTest.log"), "vault_props.count passed"));
  for (const std::string& name : coppice::detail::names_in_folder(dir.path("build/Testing/Temporary")))
    BOOST_TEST(!contains(name, "coppice"));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace coppice::test
