// Every command, flag, variable, exit status and JSON field that release 1.0 promised, as a user's script
// would use it. Other suites test the details.
#include "consumer.hpp"

namespace coppice::test {
namespace {

void check_fields(const Json& object, const Words& fields) {
  for (const std::string& field : fields) BOOST_TEST(object.find(field), "no field " << field);
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(surface, Consumer)

BOOST_AUTO_TEST_CASE(ctest_and_its_variables) {
  const Variables variables{{"COPPICE_BUDGET", "10ms"},  {"COPPICE_TOTAL_BUDGET", "1h"},
                            {"COPPICE_SEED", "42"},      {"COPPICE_BASE", "main"},
                            {"COPPICE_KEEP_GOING", "1"}, {"COPPICE_DB", scratch.path("named.db")}};
  expect(project.ctest({"-V"}, variables), 0,
         {"0 tests failed out of 17", "stored.values, seed 42", "module.ordinary", "harness.harness",
          "generators.structures passed. Inputs: 1 replayed"});
  BOOST_TEST(scratch.exists("named.db"));
  expect(project.ctest({"-N", "-L", "property"}), 0, {"Total Tests: 15"});
  expect(project.ctest({"-N", "-L", "quick"}), 0, {"Total Tests: 5"});
}

BOOST_AUTO_TEST_CASE(the_flags_and_fields_of_run) {
  remove_examples();
  expect(run_target("stored", {"--property",     "draws",   "--budget",        "10m",
                               "--runs",         "20000",   "--seed",          "1",
                               "--jobs",         "1",       "--coverage",      "pc-guard",
                               "--strategy",     "default", "--keep-going",    "--require-traces",
                               "--shrink-limit", "1m",      "--input-timeout", "1m",
                               "--memory-limit", "512M",    "--without",       "chains"},
                    with_bugs),
         1);
  const Json result = results().at(0);
  BOOST_TEST(result.at("status").text() == "failed");
  check_fields(
      result,
      {"name",           "target",        "seed",           "interrupted",    "coverage",   "coverage_points",
       "budget_seconds", "budget_reason", "replayed",       "replay_seconds", "executions", "search_seconds",
       "discarded",      "corpus_size",   "known_failures", "stale",          "traces",     "changes",
       "labels",         "keyframes",     "targets",        "notes",          "warnings",   "errors"});
  check_fields(result.at("failures").items().at(0),
               {"id", "input", "unshrunk_input", "kind", "message", "location", "stack", "source", "known",
                "saved", "found_after_executions", "found_after_seconds", "shrink_executions"});

  expect(run_target("harness",
                    {"--budget", "auto", "--min-budget", "10ms", "--max-budget", "20ms", "--no-shrink",
                     "--shard", "1/2", "--from", "release-1.0.db", "--dump-corpus", scratch.path("raw")}),
         0);
  BOOST_TEST(results().at(0).at("budget_seconds").as_double() <= 0.02);
  BOOST_TEST(scratch.exists("raw"));
}

BOOST_AUTO_TEST_CASE(a_lost_trace_and_a_mistake_have_their_own_statuses) {
  write_file(project.source("regressions/stored/bits/story.json"), R"({"trace": ["needle"]})");
  expect(run_target("stored", {"--property", "bits", "--runs", "10"}), 3);
  BOOST_TEST(results().at(0).at("status").text() == "trace-lost");
  check_fields(results().at(0).at("traces").items().at(0),
               {"frames", "reached", "frames_reached", "reached_after_executions", "reached_after_seconds",
                "provisional"});
  expect(run_target("stored", {"--property", "absent"}), 2);
}

BOOST_AUTO_TEST_CASE(the_commands_for_a_failure) {
  remove_examples();
  const RunResult found = run_target("stored", {"--property", "accepted", "--runs", "1000", "--seed", "1"});
  const Json failure = listed({"-C", project.source("seeds")}).at(0);
  check_fields(failure,
               {"aliases", "target", "property", "kind", "input", "message", "location", "first_commit",
                "last_passed_commit", "fixed_commit", "new", "branch", "failed_here"});
  BOOST_TEST(failure.at("state").text() == "open");
  const std::string id = failure.at("id").text();
  expect(coppice({"show", id}), 0, {"n < 9"});
  expect(coppice({"replay"}), 1);
  expect(coppice({"replay", id, "--bisect", "--input-timeout", "1m", "--memory-limit", "1G"}), 1);
  expect(coppice({"replay", "-"}, {}, found.output), 1);
  const std::string typed = scratch.write("typed.json", R"({"input": {"n": 8}})");
  expect(coppice({"replay", typed, "--binary", project.built("stored"), "--property", "accepted"}), 0);
  expect(coppice({"replay", id, "--debug"}), 0, {"Breakpoint 1"});

  expect(coppice({"promote", "-", "--examples", scratch.path()}, {}, found.output), 0);
  const std::string example = scratch.path("stored/accepted/" + id + ".json");
  expect(run({project.built("stored"), "--property", "accepted", "--replay", example}), 1);
  expect(coppice({"promote", "--all", "--name", "nine", "--known", "later"}), 0,
         {"regressions/stored/accepted/nine.json"});
  expect(coppice({"forget", id}), 0);
  BOOST_TEST(listed().empty());
}

BOOST_AUTO_TEST_CASE(the_other_commands) {
  expect(coppice({"fuzz", project.built(""), "--property", "stored.draws", "--budget", "10m", "--runs", "100",
                  "--jobs", "1", "--seed", "1", "--export", scratch.path("export.db"), "--json",
                  scratch.path("results.json")}),
         0);
  check_fields(results().at(0), {"turns", "core_seconds"});
  expect(coppice({"merge", scratch.path("export.db"), "release-1.0.db"}), 0, {"7 failures"});
  expect(coppice({"gc"}), 0);
  check_fields(Json::parse(coppice({"status", "--json"}).output).at("properties").items().at(0),
               {"name", "target", "next_budget_seconds", "traces"});
  expect(
      coppice({"sample", project.built("stored"), "--property", "accepted", "--count", "1", "--seed", "1"}),
      0, {R"({"n":)"});
  expect(coppice({"doctor", "-C", project.built("")}), 0, {"harness"});
  expect(coppice({"--version"}), 0, {"coppice 1."});
}

BOOST_AUTO_TEST_CASE(a_test_binary_alone) {
  expect(run({project.built("stored"), "--runs", "10", "--seed", "1"}), 0);
  expect(run({project.built("stored"), "--property", "bits", "--budget", "0"}, {.env = with_bugs}), 1);
  expect(run({project.built("module"), "--runs", "10"}), 0);
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace coppice::test
