#include <boost/test/unit_test.hpp>
#include <set>

#include "search/names.hpp"
#include "session/session.hpp"

using namespace coppice::detail;

namespace {

using Names = std::vector<std::string>;

constexpr int seeds = 3;

SearchResult search(const char* property, std::uint64_t runs, std::uint64_t seed, const Names& without = {},
                    const std::string& strategy = "default") {
  static const TestBinary binary = TestBinary::load(SEARCH_PROPS);
  SessionOptions options;
  options.shrink_limit = {};
  options.without = without;
  options.strategy = strategy;
  Observer observer;
  Symbols symbols;
  SearchPlan plan;
  plan.seed = seed;
  plan.runs = runs;
  return Session(binary, binary.property(property), options, observer, symbols).search(plan);
}

int finds(const char* property, std::uint64_t runs, const Names& without, const char* strategy) {
  int found = 0;
  for (int seed = 1; seed <= seeds; ++seed)
    found += search(property, runs, seed, without, strategy).failures.empty() ? 0 : 1;
  return found;
}

// A seed's course depends on the build's code addresses, so `runs` is several times what most seeds need.
// Techniques overlap, so those in `rivals` are off on both sides.
void check_needed(const char* technique, const char* property, std::uint64_t runs, Names rivals = {},
                  const char* strategy = "default") {
  BOOST_TEST_CONTEXT(technique << " on " << property) {
    BOOST_TEST(finds(property, runs, rivals, strategy) == seeds);
    rivals.emplace_back(technique);
    BOOST_TEST(finds(property, runs, rivals, strategy) == 0);
  }
}

}  // namespace

BOOST_AUTO_TEST_CASE(operands_go_back_into_their_nodes) {
  for (const char* property : {"magic_integers", "switch_case", "keywords", "field_in_bytes", "exact_length",
                               "sum", "optional_word"}) {
    check_needed("operands", property, 20'000, {"closeness"});
  }
}

BOOST_AUTO_TEST_CASE(closeness_solves_what_no_operand_shows) { check_needed("closeness", "square", 300'000); }

BOOST_AUTO_TEST_CASE(equality_is_progress_where_nothing_branches) {
  check_needed("equality", "tally", 10'000, {"closeness", "stacking"});
}

BOOST_AUTO_TEST_CASE(stacked_operands_pass_a_joined_condition) {
  check_needed("stacking", "without_branches", 1'000'000, {"closeness"});
}

BOOST_AUTO_TEST_CASE(counts_are_progress_in_a_loop) {
  check_needed("counts", "loop_progress", 600'000, {"closeness"});
}

BOOST_AUTO_TEST_CASE(a_broken_checksum_is_repaired) { check_needed("repair", "checked_message", 30'000); }

BOOST_AUTO_TEST_CASE(drift_varies_what_coverage_does_not_show) {
  check_needed("drift", "behind_a_gate", 100'000,
               {"stacking", "repeats", "constant", "chains", "restarts", "swarm"});
}

BOOST_AUTO_TEST_CASE(chains_bring_rare_features_together) {
  check_needed("chains", "all_cases", 150'000,
               {"drift", "counts", "closeness", "operands", "restarts", "fresh"});
}

BOOST_AUTO_TEST_CASE(fresh_inputs_have_their_habits) {
  check_needed("boundary", "near_a_power", 30'000, {}, "random");
  check_needed("swarm", "one_kind_only", 10'000, {"repeats"}, "random");
  check_needed("repeats", "equal_parts", 200, {"swarm"}, "random");
}

BOOST_AUTO_TEST_CASE(text_is_made_of_the_letters_that_are_compared) {
  check_needed("letters", "mostly_marks", 3'000, {"drift", "chains"});
}

BOOST_AUTO_TEST_CASE(parts_are_copied_within_an_input) {
  check_needed("copy", "equal_parts", 2'000, {"swarm", "repeats", "splice", "splice-run", "operands"},
               "uniform");
}

BOOST_AUTO_TEST_CASE(every_technique_is_used_and_can_be_switched_off) {
  const std::set<std::string> needing_a_goal{"keyframes", "traces", "targets", "examples", "aim"};
  const SearchResult with_all = search("everything", 40'000, 1);
  const SearchResult with_none = search("everything", 1'000, 1, technique_names());
  BOOST_TEST(with_all.failures.empty());
  for (const std::string& name : technique_names()) {
    BOOST_TEST_CONTEXT(name) {
      BOOST_TEST((with_all.techniques.at(name).uses > 0) != needing_a_goal.contains(name));
      BOOST_TEST(with_none.techniques.at(name).uses == 0U);
    }
  }
}

BOOST_AUTO_TEST_CASE(every_strategy_finds_a_bug_and_repeats_itself) {
  for (const std::string& strategy : strategy_names()) {
    BOOST_TEST_CONTEXT(strategy) {
      BOOST_TEST(search("easy", 20'000, 1, {}, strategy).failures.size() == 1U);
      const auto corpus = [&](std::uint64_t seed) {
        Names trees;
        for (const CorpusInput& input : search("everything", 1'000, seed, {}, strategy).corpus)
          trees.push_back(input.tree);
        return trees;
      };
      BOOST_TEST(corpus(1) == corpus(1));
      BOOST_TEST(corpus(1) != corpus(2));
    }
  }
}
