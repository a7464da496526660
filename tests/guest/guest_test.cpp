#include <boost/test/unit_test.hpp>

#include "support/expect.hpp"

using namespace coppice::test;

namespace {

struct Ran : RunResult {
  Json said;

  const Json& failure() const { return said.at("failures").items().at(0); }
};

Ran search(const char* binary, const char* property, const RunOptions& options = {}) {
  const ScratchDir dir;
  const RunResult result = run({runner_path(), "run", binary, "--property", property, "--runs", "3000",
                                "--seed", "1", "--db", "none", "--json", dir.path("said")},
                               options);
  return {result, Json::parse(dir.read("said")).at("properties").items().at(0)};
}

const RunOptions unruly{.env = {{"UNRULY", "1"}}};

}  // namespace

BOOST_AUTO_TEST_CASE(the_state_of_the_process_changes_no_finding) {
  for (const auto& [property, input] : {std::pair{"tiny_double", "2.5e-323"},
                                        {"tiny_float", "7e-45"},
                                        {"drawn", "4.25"},
                                        {"printed", "1234"},
                                        {"crashes", "51"}}) {
    BOOST_TEST_INFO_SCOPE(property);
    const Ran plain = search(HABIT_PROPS, property);
    const Ran changed = search(HABIT_PROPS, property, unruly);
    expect(changed, 1, {input});
    BOOST_TEST_REQUIRE(plain.status == 1, plain.output);
    for (const char* key : {"input", "kind", "message", "stack", "found_after_executions"})
      BOOST_TEST(changed.failure().at(key).compact() == plain.failure().at(key).compact());
  }
}

BOOST_AUTO_TEST_CASE(the_engine_leaves_the_state_of_the_process_alone) {
  expect(search(HABIT_PROPS, "keeps_its_state"), 0);
  expect(search(HABIT_PROPS, "keeps_its_state", unruly), 0);
}

BOOST_AUTO_TEST_CASE(a_binary_that_runs_alone_gives_the_exact_value_too) {
  expect(run({HABIT_PROPS, "--property", "tiny_double", "--runs", "3000", "--seed", "1"}, unruly), 1,
         {"2.5e-323"});
}

#ifdef __x86_64__
BOOST_AUTO_TEST_CASE(a_replaced_allocator_serves_only_the_body) {
  const Ran failed = search(ALLOCATOR_PROPS, "false_check");
  expect(failed, 1, {"20 < 20", "text = "});
  BOOST_TEST(failed.failure().at("kind").text() == "check");
  for (const char* property : {"left_failing", "counts_only_the_body", "machine_fails_on_purpose"})
    expect(search(ALLOCATOR_PROPS, property), 0, {"3,000 new"});
  expect(run({ALLOCATOR_PROPS, "--property", "left_failing", "--runs", "100"}), 0);
}
#endif
