// The stored corpus always runs, and a search that says too little goes on or is no pass.
#include <map>

#include "gate.hpp"
#include "tree/encoding.hpp"
#include "tree/nodes.hpp"
#include "tree/shape_graph.hpp"

using namespace coppice::test;

BOOST_FIXTURE_TEST_SUITE(search, Gate)

namespace {

// Stores the inputs 0 to 4,999 of `logged`.
void store_inputs(const Gate& project) {
  using namespace coppice::detail;
  ShapeGraph graph;
  Domain number;
  number.kind = Kind::integer;
  number.width = 32;
  number.is_signed = true;
  number.high = 1'000'000;
  Shape& arguments = graph.add({});
  arguments.parts = {&graph.add(number)};
  BOOST_TEST_REQUIRE(graph.finish());
  std::vector<CorpusEntry> entries;
  const ScratchScope scratch;
  for (std::uint64_t n = 0; n < 5000; ++n)
    entries.push_back({encode_tree(list_of({scalar_node(n)}), arguments)});
  project.store().entries().update({PROPS_TARGET, "logged"}, entries);
}

std::map<std::string, int> runs_of_each_input(const Gate& project) {
  std::map<std::string, int> runs;
  const std::string log = project.dir.read("runs");
  for (const std::string_view line : coppice::detail::lines_of(log)) ++runs[std::string(line)];
  return runs;
}

}  // namespace

BOOST_AUTO_TEST_CASE(each_stored_input_runs_once_however_many_crash) {
  store_inputs(*this);
  dir.write("bug", "");
  add_example("logged/crash", R"({"known": "ticket 1", "input": {"n": 7}})");
  expect(check("logged", {"--budget", "0", "--no-shrink"}), 0, {"5,000 from the corpus"});
  std::map<std::string, int> runs = runs_of_each_input(*this);
  runs.erase("7");
  BOOST_TEST(runs.size() == 4999U);
  BOOST_TEST(std::ranges::count(runs, 1, &std::pair<const std::string, int>::second) == 4999);
}

BOOST_AUTO_TEST_CASE(more_jobs_do_not_run_the_corpus_again) {
  store_inputs(*this);
  expect(gate("logged", "2", {"--jobs", "2"}), 0, {"5,000 from the corpus, 2 new"});
  BOOST_TEST(coppice::detail::lines_of(dir.read("runs")).size() < 5010U);
}

BOOST_AUTO_TEST_CASE(a_stored_input_shows_its_bug_under_any_budget) {
  store_inputs(*this);
  edit("new_bug");
  for (const char* budget : {"0", "1ms", "auto"}) {
    expect(check("logged", {"--budget", budget}), 1, {"Found a failure"});
    BOOST_TEST(failure().at("found_after_executions").as_uint() == 0U);
    expect(coppice({"forget", failure().at("id").text()}), 0);
  }
}

BOOST_AUTO_TEST_CASE(a_stored_input_that_has_come_to_fail_is_not_pushed) {
  store_inputs(*this);
  edit("bug");
  expect(check("logged", {"--budget", "0", "--keep-going", "--no-shrink"}), 1);
  run_ok({"git", "init", "--bare", elsewhere.path("remote")});
  expect(coppice({"push", elsewhere.path("remote")}), 0);
  const Words theirs{"--db", elsewhere.path("theirs.db")};
  expect(coppice(Words{"pull", elsewhere.path("remote")} + theirs), 0);
  expect(check("logged", Words{"--budget", "0"} + theirs), 0, {"4,900 from the corpus"});
}

BOOST_AUTO_TEST_CASE(a_share_is_enforced_however_few_inputs_the_budget_allows) {
  expect(gate("labelled", "3"), 0, {" 3 new"});
  edit("bug");
  expect(gate("labelled", "3"), 2, {R"(the label "large" applied to 0.0%)"});
}

BOOST_AUTO_TEST_CASE(a_rule_that_never_ran_is_named) {
  expect(gate("rules", "300"), 0, {R"("never" never ran: its precondition never held)"});
  edit("bug");
  expect(gate("rules", "300"), 2, {R"("use" can never run: nothing gives to its pool "handle")"});
  expect(gate("rules", "5"), 0, {R"("use" never ran)"});
}

BOOST_AUTO_TEST_CASE(a_failure_of_the_base_does_not_end_the_search) {
  edit("bug");
  expect(gate("two_checks"), 1);
  repo.branch("feature");
  edit("new_bug");
  expect(gate("two_checks"), 1, {"fails on main too"});
  BOOST_TEST(failure(0).at("input").compact() == R"({"n":777})");
  BOOST_TEST(failure(1).at("input").compact() == R"({"n":500})");
}

BOOST_AUTO_TEST_SUITE_END()
