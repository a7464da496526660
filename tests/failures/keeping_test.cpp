// Nothing that was found is lost: not to other runners, an interrupt, or a database that cannot take it.
#include <future>

#include "corpus/store.hpp"
#include "outcome.hpp"

using namespace coppice::test;

namespace {

// Starts the runner, sends it SIGINT once `condition` holds, and gives its exit status.
std::string interrupting_when(const std::string& condition) {
  return R"("$@" > log 2>&1 & runner=$!; until )" + condition +
         R"(; do sleep 0.02; done; kill -INT $runner; wait $runner; status=$?; cat log; exit $status)";
}

std::set<std::string> stored_inputs(const std::string& database, const std::string& property) {
  std::set<std::string> inputs;
  for (const auto& failure : coppice::detail::Store(database).failures().of({"dying_props", property}))
    inputs.insert(failure.input.compact());
  return inputs;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(keeping)

BOOST_AUTO_TEST_CASE(sixteen_runners_share_a_new_database) {
  const ScratchDir scratch;
  const std::string database = scratch.path("new/corpus.db");
  std::vector<std::future<Outcome>> runners;
  std::set<std::string> wanted;
  for (int n = 1001; n <= 1016; ++n) {
    wanted.insert(R"({"n":)" + std::to_string(n) + '}');
    runners.push_back(std::async(std::launch::async, [=] {
      return run_property("finds_wanted", {"--db", database, "--runs", "100000"},
                          {{"WANTED", std::to_string(n)}});
    }));
  }
  for (std::future<Outcome>& runner : runners) {
    const Outcome outcome = runner.get();
    BOOST_TEST(outcome.ends_with(1).failure().at("saved").as_bool());
    BOOST_TEST(outcome.report.at("warnings").items().empty(), outcome.output);
  }
  BOOST_TEST((stored_inputs(database, "finds_wanted") == wanted));
}

BOOST_AUTO_TEST_CASE(an_interrupt_during_shrinking_saves_the_failure) {
  const ScratchDir scratch;
  const Outcome outcome = run_in(DYING_PROPS, "shrinks_slowly", {"--db", scratch.path("db")}, {},
                                 interrupting_when("grep -q 'saved it' log"));
  const std::set<std::string> announced{outcome.ends_with(1).failure().at("input").compact()};
  BOOST_TEST((stored_inputs(scratch.path("db"), "shrinks_slowly") == announced));
}

// With these timeouts, a runner that waited would outlast the test.
BOOST_AUTO_TEST_CASE(an_interrupt_waits_for_no_hang) {
  const Words flags{"--input-timeout", "1h"};
  const std::string once_begun = interrupting_when(R"([ -e "$SCRATCH_FILE" ])");
  run_in(DYING_PROPS, "announces_and_hangs", flags, {}, once_begun).ends_with(130);
  run_in(DYING_PROPS, "passes", flags, {{"SETUP", "hang"}}, interrupting_when("grep -q passes log"))
      .ends_with(130);
  const Examples examples("announces_and_hangs");
  examples.add("any", R"({"input": {"n": 1}})");
  BOOST_TEST(
      run_in(DYING_PROPS, "announces_and_hangs", flags, {}, once_begun).ends_with(130).count("replayed") ==
      0U);
}

BOOST_AUTO_TEST_CASE(a_full_disk_hides_no_failure_and_spoils_no_database) {
  const ScratchDir scratch;
  const Words flags{"--db", scratch.path("db")};
  run_property("throws", flags).ends_with(1);
  const std::string before = scratch.read("db");
  const Outcome outcome =
      run_in(DYING_PROPS, "segfaults", flags, {}, R"(trap '' XFSZ; ulimit -f 16; exec "$@")");
  outcome.found({"crash " + planted_input}).says({scratch.path("db")});
  BOOST_TEST(!outcome.failure().at("saved").as_bool());
  BOOST_TEST((scratch.read("db") == before));
}

BOOST_AUTO_TEST_CASE(a_newer_database_is_left_as_it_was) {
  const ScratchDir scratch;
  const Words flags{"--db", scratch.path("db")};
  run_property("throws", flags).ends_with(1);
  std::string newer = scratch.read("db");
  newer.at(62) = 1;  // SQLite's user_version is the four bytes from offset 60.
  scratch.write("db", newer);
  const Outcome outcome = run_property("segfaults", flags);
  BOOST_TEST(outcome.status != 0);
  outcome.says({"newer", "killed by SIGSEGV", "[100, 100]"});
  BOOST_TEST((scratch.read("db") == newer));
}

BOOST_AUTO_TEST_SUITE_END()
