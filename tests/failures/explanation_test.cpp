// What a failure says of why it fails.
#include "failures/outcome.hpp"

namespace coppice::test {

BOOST_AUTO_TEST_SUITE(explanations)

BOOST_AUTO_TEST_CASE(free_parts_a_passing_neighbour_and_a_suspect_are_named) {
  const Outcome outcome = run_in(EXPLAINED_PROPS, "one_part_matters", {"--shrink-limit", "10m"});
  outcome.ends_with(1, {"It passes if /order/quantity is 899 and not 900.", "Suspect: discount at "});
  BOOST_TEST(outcome.failure().at("free").compact() == R"(["/order/note","/order/flags"])");
  const Words suspects = outcome.failure().at("suspects").texts();
  BOOST_TEST_REQUIRE(suspects.size() == 1U);
  BOOST_TEST(suspects[0].ends_with("explained_props.cpp:14"), suspects[0]);
}

BOOST_AUTO_TEST_CASE(a_value_is_not_free_if_its_length_its_presence_or_its_company_matters) {
  const Outcome outcome = run_in(EXPLAINED_PROPS, "parts_of_one_value", {"--shrink-limit", "10m"});
  BOOST_TEST(outcome.ends_with(1).failure().at("free").compact() == "[]");
}

BOOST_AUTO_TEST_CASE(a_helper_that_only_judges_is_no_suspect) {
  const Outcome outcome = run_in(EXPLAINED_PROPS, "no_branch_is_to_blame", {"--shrink-limit", "10m"});
  BOOST_TEST(outcome.ends_with(1).failure().at("suspects").compact() == "[]");
}

BOOST_AUTO_TEST_CASE(long_sides_are_told_apart) {
  run_in(EXPLAINED_PROPS, "long_sides")
      .ends_with(1, {R"(They first differ at /all/2/note, byte 21: "letter" against "Letter")"});
}

BOOST_AUTO_TEST_SUITE_END()

}  // namespace coppice::test
