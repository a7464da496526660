// The replay that comes before a budget is spent.
#include "tests/runner/project.hpp"

namespace coppice::test {

BOOST_FIXTURE_TEST_CASE(a_flaky_failure_is_not_fixed_by_one_lucky_replay, GitProject) {
  dir.write("worn", "");
  repo.commit("Wear the scales");
  expect(check("weigh", {"--seed", "1", "--runs", "100"}), 1, {"(flaky)"});
  dir.write("notes", "");
  repo.commit("Change nothing that matters");
  expect(check("weigh", {"--budget", "0"}), 1);
  expect(coppice({"replay", listed().at(0).at("id").text()}), 1);
  BOOST_TEST(state() == "open");

  dir.remove("worn");
  repo.commit("Mend the scales");
  expect(check("weigh", {"--budget", "0"}), 0, {"passes now"});
  BOOST_TEST(state() == "fixed");
}

}  // namespace coppice::test
