// What whole runs make of views, lengths, seeds, stale derives and small domains.
#include "support/expect.hpp"

namespace {

using namespace coppice::test;

struct DomainRun {
  Json run_property(const std::string& name, int status, const Words& parts = {},
                    const Words& bounds = {"--runs", "30000"}) const {
    BOOST_TEST_INFO_SCOPE(name);
    const std::string report = scratch.path("report.json");
    expect(run(Words{runner_path(), "run", DOMAIN_PROPS, "--property", name, "--seed", "1", "--db", "none",
                     "--json", report} +
               bounds),
           status, parts);
    return Json::parse(read_file(report)).at("properties").items().at(0);
  }

  std::string minimum_of(const std::string& name, const Words& parts = {}) const {
    const Json failures = run_property(name, 1, parts).at("failures");
    return failures.items().empty() ? "no failure" : failures.items()[0].at("input").compact();
  }

  ScratchDir scratch;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(domains, DomainRun)

BOOST_AUTO_TEST_CASE(a_stale_derive_is_named) {
  run_property("stale", 0,
               {"COPPICE_DERIVE(Request) leaves out added_later",
                "COPPICE_DERIVE_ENUM(Operation) leaves out multiply"},
               {"--runs", "100"});
}

BOOST_AUTO_TEST_CASE(a_sanitizer_sees_the_end_of_a_view) {
  BOOST_TEST(minimum_of("past_a_view", {"heap-buffer-overflow"}) == R"({"text":"{"})");
  BOOST_TEST(minimum_of("past_an_empty_view", {"heap-buffer-overflow"}) == R"({"numbers":""})");
  run_property("within_views", 0, {}, {"--runs", "300"});
}

BOOST_AUTO_TEST_CASE(declared_lengths_are_reached) {
  for (const char* name : {"greatest_length", "power_of_two"})
    run_property(name, 1, {}, {"--runs", "30000", "--no-shrink"});
}

BOOST_AUTO_TEST_CASE(operands_reach_the_terminals_of_a_pattern) {
  BOOST_TEST(minimum_of("operands") == R"({"line":"time-out = 31536000"})");
}

BOOST_AUTO_TEST_CASE(an_example_that_is_rebuilt_in_part_is_mutated_and_shrunk) {
  BOOST_TEST(minimum_of("mapped") == R"({"pairs":[[77777778,7]]})");
  BOOST_TEST(minimum_of("mapped_draw") == R"({"source":{"number":[77777778],"digit":[7]}})");
}

BOOST_AUTO_TEST_CASE(seeds_and_words_serve_typed_properties) {
  BOOST_TEST(minimum_of("seeded") == R"({"name":"sesame=7"})");
  BOOST_TEST(minimum_of("sample_file", {"misfit is not used", "line 1, column 7"}) ==
             R"({"digit":7,"name":"sample=1"})");
  BOOST_TEST(minimum_of("dictionary_word") == R"({"name":"keyword=0"})");
  run_property("bad_seed", 2, {"gen::seeded was given 10"});
}

BOOST_AUTO_TEST_CASE(a_small_domain_is_run_once_through_unless_chance_has_a_part) {
  const Words automatic = {"--budget", "auto", "--min-budget", "10s", "--max-budget", "10m"};
  const Json small = run_property("small", 0, {"exhaustive"}, automatic);
  BOOST_TEST(small.at("exhaustive").as_bool());
  BOOST_TEST(small.at("executions").as_uint() == 2U * 6 * 3 * 6);
  BOOST_TEST(small.at("targets").at("distinct").as_double() == 2 * 6 * 3 * 3);
  BOOST_TEST(!run_property("small_by_chance", 1, {}, automatic).at("exhaustive").as_bool());
}

BOOST_AUTO_TEST_SUITE_END()
