// `coppice run`: its order of work, its output, its settings and its exit status.
#include "base/files.hpp"
#include "project.hpp"
#include "search/names.hpp"
#include "session/test_binary.hpp"

using namespace coppice::test;

BOOST_FIXTURE_TEST_SUITE(run_command, GitProject)

BOOST_AUTO_TEST_CASE(a_pass_says_what_was_tested) {
  expect(
      search(), 0,
      {"shop_props.prices, seed 1", "passed. Inputs: none to replay, 3,000 new", "coverage points (pc-guard)",
       "Labels: odd ", "Best targets: remainder 6", "Key-frames never true: negative"});
  const Json run = said();
  BOOST_TEST(run.at("status").text() == "passed");
  BOOST_TEST(run.at("executions").as_int() == 3000);
  BOOST_TEST(run.at("coverage").text() == "pc-guard");
  BOOST_TEST(run.at("coverage_points").as_int() > 0);
  for (const std::string& name : coppice::detail::technique_names())
    BOOST_TEST(run.at("techniques").find(name));
  BOOST_TEST(repo.git({"status", "--porcelain"}) == "");
  expect(search(), 0, {"stored input"});
}

BOOST_AUTO_TEST_CASE(a_failure_is_shrunk_and_its_commands_work_when_pasted_anywhere) {
  dir.write("bug", "");
  for (const Words& database : {Words{}, Words{"--db", elsewhere.path("it's.db")}}) {
    const RunResult found = check("prices", Words{"--runs", "3000"} + database, {.cwd = elsewhere.path()});
    expect(found, 1, {"FAILED shop_props.prices", "\"cents\": 1000", "shop_props.cpp:"});
    expect(paste(text_after(found.output, "Replay: ")), 1, {"\"cents\": 1000"});
    expect(paste(text_after(found.output, "Promote: ")), 0);
    const std::string id = said().at("failures").items().at(0).at("id").text();
    BOOST_TEST(dir.exists("regressions/shop_props/prices/" + id + ".json"));

    const RunResult again = check("prices", database, {.cwd = elsewhere.path()});
    expect(again, 1, {id + ".json"});
    BOOST_TEST(said().at("failures").items().size() == 1U);
    expect(paste(text_after(again.output, "Replay: ")), 1, {"\"cents\": 1000"});
    dir.remove("regressions");
  }
}

BOOST_AUTO_TEST_CASE(without_a_database_the_log_is_enough) {
  dir.write("bug", "");
  const RunResult found = search({"--db", "none"});
  BOOST_TEST(!dir.exists(".git/coppice"));
  elsewhere.write("test.log", found.output);
  expect(paste(text_after(found.output, "Replay: ")), 1, {"\"cents\": 1000"});
  expect(paste(text_after(found.output, "Promote: ")), 0);
  expect(check("prices", {"--db", "none"}), 1, {"example "});
}

BOOST_AUTO_TEST_CASE(a_seed_repeats_a_run) {
  const auto outcome = [&](const std::string& seed) {
    check("prices", {"--db", "none", "--runs", "3000", "--seed", seed, "--no-shrink"});
    const Json run = said();
    return Json::array(
               {run.at("executions"), run.at("labels"), run.at("corpus_size"),
                run.at("failures").items().empty() ? Json() : run.at("failures").items()[0].at("input")})
        .compact();
  };
  BOOST_TEST(outcome("7") == outcome("7"));
  BOOST_TEST(outcome("7") != outcome("8"));
  dir.write("bug", "");
  BOOST_TEST(outcome("7") == outcome("7"));
  BOOST_TEST(said().at("status").text() == "failed");
}

BOOST_AUTO_TEST_CASE(a_stored_failure_is_replayed_first_and_shrunk_late) {
  const std::string unshrunk = find_bug({"--no-shrink"});
  BOOST_TEST_REQUIRE(listed().at(0).at("input").at("cents").as_int() > 1000);
  expect(search(), 1, {"stored failure", "\"cents\": 1000", "1 replayed, 0 new"});
  BOOST_TEST(listed().size() == 1U);
  expect(coppice({"show", unshrunk}), 0, {"\"cents\": 1000"});
}

BOOST_AUTO_TEST_CASE(a_fix_for_the_simplest_input_alone_is_found_out) {
  const std::string id = find_bug();
  dir.write("half_fixed", "");
  expect(check("prices"), 1, {"was shrunk to " + id + " still fails", "\"cents\": 1001"});
  BOOST_TEST(listed().size() == 2U);
  dir.remove("bug");
  expect(check("prices"), 0);
}

BOOST_AUTO_TEST_CASE(a_later_bug_does_not_inherit_the_history_of_an_unshrunk_input) {
  find_bug();
  dir.remove("bug");
  expect(check("prices"), 0, {"passes now"});
  dir.write("bug", "");
  dir.write("half_fixed", "");
  expect(check("prices"), 0);
}

BOOST_AUTO_TEST_CASE(a_failure_of_another_branch_is_labelled) {
  repo.branch("feature");
  dir.write("bug", "");
  repo.commit("Add a bug");
  find_bug();
  repo.checkout("main");
  dir.write("bug", "");
  expect(check("prices"), 1, {"from another branch", "on feature"});
}

BOOST_AUTO_TEST_CASE(keep_going_reports_each_bug_once) {
  find_bug();
  dir.write("other_bug", "");
  expect(check("prices", {"--runs", "3000", "--seed", "1"}, {.env = {{"COPPICE_KEEP_GOING", "1"}}}), 1);
  const std::vector<Json> failures = said().at("failures").items();
  BOOST_TEST_REQUIRE(failures.size() == 2U);
  BOOST_TEST(failures[0].at("source").text() == "database");
  BOOST_TEST(failures[1].at("kind").text() == "crash");
  BOOST_TEST(failures[1].at("input").at("cents").as_int() == 51);
}

BOOST_AUTO_TEST_CASE(a_known_bug_passes_whichever_input_shows_it) {
  find_bug();
  add_example("prices/accepted", R"({"known": "rounding", "input": {"cents": 2000}})");
  expect(search(), 0, {"KNOWN", "rounding", "3,000 new", " ended in a known bug"});
  BOOST_TEST(said().at("known_hits").as_int() > 100);
  BOOST_TEST(said().at("known_failures").items().size() == 2U);
  dir.write("other_bug", "");
  expect(search(), 1, {"\"cents\": 51"});
}

BOOST_AUTO_TEST_CASE(a_known_bug_accepts_only_its_own_kind) {
  const std::string id = find_bug();
  expect(coppice({"promote", id, "--known", "rounding", "--name", "accepted"}), 0);
  BOOST_TEST(Json::parse(dir.read("regressions/shop_props/prices/accepted.json")).at("kind").text() ==
             "check");
  expect(check("prices"), 0, {"KNOWN"});
  add_example("prices/accepted", R"({"known": "rounding", "kind": "leak", "input": {"cents": 1000}})");
  expect(coppice({"promote", id, "--known", "later"}), 0, {"Updated"});
  BOOST_TEST(contains(dir.read("regressions/shop_props/prices/accepted.json"), "leak"));
  const bool has_sanitizer = !coppice::detail::TestBinary::load(PROPS).sanitizers.empty();
  expect(check("prices"), has_sanitizer ? 1 : 0);
  add_example("prices/accepted", R"({"known": "rounding", "input": {"cents": 1000}})");
  add_example("prices/now_aborts", R"({"known": "rounding", "kind": "check", "input": {"cents": 60}})");
  dir.write("other_bug", "");
  expect(check("prices"), 1, {"(crash)", "accepts a failure of the kind \"check\""});
  expect(run({PROPS, "--property", "prices"}), 1, {"(crash)"});
  add_example("prices/now_aborts", R"({"known": "rounding", "kind": "sanitizer", "input": {"cents": 60}})");
  expect(check("prices"), 0);
  add_example("prices/now_aborts", R"({"known": "rounding", "kind": "abort", "input": {"cents": 60}})");
  expect(check("prices"), 2, {"now_aborts.json", "crash, sanitizer"});
}

BOOST_AUTO_TEST_CASE(a_flag_beats_the_environment_which_beats_cmake) {
  const auto budget = [&](const Words& flags, const RunOptions& options) {
    expect(check("names", flags, options), 0);
    return said().at("budget_seconds").compact();
  };
  const RunOptions variable{.env = {{"COPPICE_BUDGET", "20ms"}, {"COPPICE_SEED", "5"}}};
  BOOST_TEST(budget({}, {}) == "0");
  BOOST_TEST(budget({}, variable) == "0.02");
  BOOST_TEST(said().at("seed").as_int() == 5);
  BOOST_TEST(budget({"--budget", "10ms"}, variable) == "0.01");
  BOOST_TEST(budget({"--budget", "auto", "--min-budget", "30ms"}, variable) == "0.03");
  BOOST_TEST(budget({"--runs", "5"}, variable) == "null");
  BOOST_TEST(budget({"--budget", "1h"}, {.env = {{"COPPICE_TOTAL_BUDGET", "0"}}}) == "0");
  expect(check("names"), 0, {"there was no search", "from the corpus"});
  expect(check("names", {"--budget", "auto", "--min-budget", "0", "--db", "none"}), 0,
         {"nothing was tested"});
}

BOOST_AUTO_TEST_CASE(replay_takes_nothing_from_a_fixed_budget) {
  for (const std::string n : {"1", "2", "3"}) add_example("slow/" + n, "{\"input\": {\"n\": " + n + "}}");
  expect(check("slow", {"--budget", "10ms"}), 0, {"Searching for 10ms", "3 replayed"});
  BOOST_TEST(said().at("executions").as_uint() > 0U);
}

BOOST_AUTO_TEST_CASE(mistakes_exit_2_with_the_cause) {
  expect(check("prices", {"--budget", "soon"}), 2, {"--budget", "soon", "10s"});
  BOOST_TEST(Json::parse(read_file(report())).find("error"));
  expect(check("prices", {}, {.env = {{"COPPICE_BUDGET", "-1"}}}), 2, {"COPPICE_BUDGET"});
  expect(check("prizes"), 2, {"prizes", "prices"});
  expect(check("prices", {"--runs", "-5"}), 2, {"--runs"});
  expect(check("prices", {"--jobs", "0"}), 2, {"--jobs"});
  expect(check("prices", {"--coverage", "some"}), 2, {"pc-guard"});
  expect(check("prices", {"--without", "luck"}), 2, {"luck"});
  expect(check("prices", {"--budgte", "1"}), 2, {"did you mean --budget"});
  expect(check("prices", {"--dump-corpus", elsewhere.path("raw")}), 2, {"bytes or a string"});
  expect(coppice({"run", dir.path("missing")}), 2, {"missing"});
  add_example("prices/typo", R"({"input": {"cent": 1}})");
  expect(check("prices"), 2, {"typo.json", "cent"});
  BOOST_TEST(said().at("status").text() == "error");
}

BOOST_AUTO_TEST_CASE(an_error_prevails_over_a_failure) {
  dir.write("bug", "");
  expect(coppice({"run", PROPS, "--runs", "20", "--seed", "1"}), 2,
         {"shop_props.starved could not be run", "4 properties: 1 error, 1 failed, 2 passed"});
}

BOOST_AUTO_TEST_CASE(an_example_outside_the_folder_of_a_property_is_an_error) {
  add_example("loose", R"({"input": {"cents": 1}})");
  expect(check("prices"), 2, {"loose.json never runs"});
}

BOOST_AUTO_TEST_CASE(missing_sources_are_reported) {
  unlink(PROJECT_LINK);
  expect(check("prices", {"--db", "none"}), 0, {"warning", "no checked-in example runs"});
}

BOOST_AUTO_TEST_CASE(a_lost_trace_warns_unless_it_is_required) {
  add_example("prices/story", R"({"trace": ["priced", "negative"]})");
  expect(search(), 0, {"warning", "no input got to \"negative\""});
  expect(search({"--require-traces"}), 3);
  BOOST_TEST(said().at("status").text() == "trace-lost");
  add_example("prices/refund", R"({"input": {"cents": -1}})");
  expect(search({"--require-traces"}), 0);
}

BOOST_AUTO_TEST_CASE(a_damaged_database_hides_no_failure) {
  const std::string junk(5000, 'x');
  dir.write(".git/coppice/corpus.db", junk);
  expect(search(), 2, {"corpus.db", "no pass"});
  dir.write("bug", "");
  expect(search(), 1, {"corpus.db", "\"cents\": 1000", "promote -"});
  BOOST_TEST(dir.read(".git/coppice/corpus.db") == junk);
}

BOOST_AUTO_TEST_CASE(an_interrupt_keeps_the_results_and_is_no_pass) {
  // The shell becomes the runner, since a job in the background would ignore SIGINT. It gets two
  // signals at once, as from `timeout`.
  const std::string script =
      R"((until [ -e "$UNDER_WAY" ]; do sleep 0.02; done; kill -INT $$; kill -TERM $$) &
                                exec "$@" > log)";
  expect(run({"sh", "-c", script, "sh", runner_path(), "run", PROPS, "--property", "names", "--budget", "10m",
              "--json", report(), "--dump-corpus", "raw"},
             {.cwd = elsewhere.path(), .env = {{"UNDER_WAY", elsewhere.path("under way")}}}),
         130);
  BOOST_TEST(contains(elsewhere.read("log"), "was interrupted"));
  BOOST_TEST(said().at("status").text() == "passed");
  BOOST_TEST(said().at("interrupted").as_bool());
  expect(coppice({"status"}), 0, {"Last run: interrupted"});
  const std::size_t dumped = coppice::detail::names_in_folder(elsewhere.path("raw")).size();
  BOOST_TEST(dumped > 0U);
  BOOST_TEST(dumped <= said().at("corpus_size").as_uint());
}

BOOST_AUTO_TEST_CASE(without_a_search_the_stored_corpus_is_dumped) {
  expect(check("names", {"--runs", "500"}), 0);
  expect(check("names", {"--budget", "0", "--dump-corpus", elsewhere.path("raw")}), 0);
  BOOST_TEST(!coppice::detail::names_in_folder(elsewhere.path("raw")).empty());
}

BOOST_AUTO_TEST_CASE(ctest_keeps_a_long_report) {
  dir.write("bug", "");
  add_example("prices/accepted", R"({"input": {"cents": 2000}, "known": ")" + std::string(2000, 'x') + "\"}");
  dir.write("build/CTestTestfile.cmake", "add_test(prices \"" + runner_path() + "\" run \"" PROPS "\")\n");
  run_ok({"ctest", "--output-junit", "junit.xml"}, {.cwd = dir.path("build")});
  BOOST_TEST(contains(dir.read("build/junit.xml"), "4 properties: 4 passed"));
}

BOOST_AUTO_TEST_SUITE_END()
