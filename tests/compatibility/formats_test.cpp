// The examples and the database that release 1.0 wrote still open whole, and still mean the same.
#include <SQLiteCpp/Database.h>

#include <span>

#include "consumer.hpp"

namespace coppice::test {
namespace {

struct ReleasedFailure {
  const char* property;
  const char* kind;
  const char* id;
};

constexpr ReleasedFailure released_failures[] = {
    {"values", "check", "bb679f817a"}, {"bits", "exception", "2b9674ade2"}, {"opaque", "crash", "24df8b1f47"},
    {"draws", "check", "73b493b412"},  {"calls", "check", "b0761707bb"},
};

// The rows of each table, in the release's own terms. A later schema may add to the tables, or need its own
// count.
std::string row_counts(const std::string& path) {
  SQLite::Database database(path);
  std::string counts;
  for (const std::string table : {"failures", "outcomes", "runs", "entries", "traces", "costs"}) {
    counts += table + ' ' + database.execAndGet("SELECT count(*) FROM " + table).getString() + ';';
  }
  return counts;
}

struct ReleasedFiles : Consumer {
  void check_fails_as_released(const ReleasedFailure& released, const Words& flags,
                               const std::string& source) const {
    const RunResult result = run_target("stored", Words{"--property", released.property} + flags, with_bugs);
    expect(result, 1);
    for (const char* notice : {"diverged", "stale", "changed its meaning"})
      BOOST_TEST(!contains(result.output, notice), result.output);
    const Json failure = results().at(0).at("failures").items().at(0);
    BOOST_TEST(failure.at("source").text() == source);
    BOOST_TEST(failure.at("kind").text() == released.kind);
    BOOST_TEST(failure.at("id").text() == released.id);
  }

  const std::string database = project.source("release-1.0.db");
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(formats, ReleasedFiles)

BOOST_AUTO_TEST_CASE(each_example_gives_the_value_that_was_stored) {
  for (const ReleasedFailure& released : released_failures) {
    check_fails_as_released(released, {"--budget", "0", "--db", "none"}, "example");
  }
  expect(run_target("harness", {}, with_bugs), 1, {"promoted.json", "SIGABRT"});
}

BOOST_AUTO_TEST_CASE(traces_are_reached_and_known_bugs_pass) {
  expect(run_target("stored", {"--budget", "0"}), 0, {"KNOWN", "nine is out of stock"});
  expect(run_target("stored", {"--property", "draws", "--runs", "10"}), 0, {"traces reached 2 of 2"});
}

BOOST_AUTO_TEST_CASE(a_value_found_again_has_the_same_id) {
  remove_examples();
  for (const ReleasedFailure& released : std::span(released_failures).first(3)) {
    check_fails_as_released(released, {"--runs", "100000", "--seed", "1", "--db", "none"}, "search");
  }
}

BOOST_AUTO_TEST_CASE(an_example_of_a_newer_format_is_refused_untouched) {
  const std::string path = project.source("regressions/stored/accepted/promoted.json");
  const std::string newer = R"({"format": 999, "inputs": [{"n": 9}]})";
  write_file(path, newer);
  expect(run_target("stored", {"--property", "accepted"}), 2, {"promoted.json", "upgrade Coppice"});
  expect(coppice({"promote", "fdcde87a8c", "--name", "promoted", "--db", database}), 2);
  BOOST_TEST(read_file(path) == newer);
}

BOOST_AUTO_TEST_CASE(the_database_merges_whole) {
  const std::string counts = row_counts(database);
  BOOST_TEST(!contains(counts, " 0;"), counts);
  expect(coppice({"merge", database}), 0);
  expect(coppice({"export", scratch.path("export.db")}), 0);
  BOOST_TEST(row_counts(scratch.path("export.db")) == counts);
}

BOOST_AUTO_TEST_CASE(the_database_tells_its_history) {
  const Words released{"--db", database};
  BOOST_TEST(listed(released).size() == 7U);
  expect(coppice(Words{"show", "73b493b412"} + released), 0,
         {"consumer/stored.cpp:", "Trace (confirmed): first digit, second digit"});
  const std::string id_before_shrinking = "146a997dd3";
  expect(coppice(Words{"show", id_before_shrinking} + released), 0, {"b0761707bb"});
  expect(coppice(Words{"status"} + released), 0, {"Last run: passed", "Last cost"});
  expect(coppice(Words{"report", scratch.path()} + released), 0);
  CHECK_CONTAINS(scratch.read("index.html"), "fdcde87a8c");
}

BOOST_AUTO_TEST_CASE(each_stored_failure_gives_the_value_that_was_stored) {
  remove_examples();
  for (const ReleasedFailure& released : released_failures) {
    check_fails_as_released(released, {"--budget", "0", "--db", database}, "database");
  }
}

BOOST_AUTO_TEST_CASE(a_corpus_entry_gives_the_tree_that_was_stored) {
  const Words search{"--property", "corpus", "--runs", "100", "--seed", "1", "--no-shrink", "--db"};
  expect(run_target("stored", search + Words{"none"}, with_bugs), 0);
  expect(run_target("stored", search + Words{database}, with_bugs), 1, {"-123456789", "needle"});
}

BOOST_AUTO_TEST_CASE(a_database_of_a_newer_schema_is_refused_untouched) {
  SQLite::Database(database, SQLite::OPEN_READWRITE).exec("PRAGMA user_version = 999");
  const std::string newer = read_file(database);
  for (const Words& command :
       {Words{"list"}, {"gc"}, {"forget", "fdcde87a8c"}, {"run", project.built("harness")}}) {
    expect(coppice(command + Words{"--db", database}), 2, {"newer Coppice"});
  }
  expect(coppice({"merge", database}), 2, {"newer Coppice"});
  expect(coppice({"export", database}), 2);
  BOOST_TEST((read_file(database) == newer));
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace coppice::test
