#include <boost/test/unit_test.hpp>
#include <cstdlib>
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

// A seed's course depends on the build's code addresses, so `runs` is several times what most seeds need.
void check_found(const char* property, std::uint64_t runs, const char* strategy = "default") {
  for (int seed = 1; seed <= seeds; ++seed)
    BOOST_TEST(search(property, runs, seed, {}, strategy).failures.size() == 1U,
               property << ", seed " << seed);
}

}  // namespace

BOOST_AUTO_TEST_CASE(values_that_the_code_compares_with_are_found) {
  for (const char* property : {"magic_integers", "switch_case", "keywords", "field_in_bytes", "exact_length",
                               "sum", "optional_word", "tally", "late_comparison"}) {
    check_found(property, 20'000);
  }
  check_found("mostly_marks", 10'000);
  check_found("checked_message", 30'000);
}

#ifdef __x86_64__
BOOST_AUTO_TEST_CASE(a_keyword_that_the_code_only_refers_to_is_found) {
  check_found("hashed_keyword", 300'000);
}
#endif

BOOST_AUTO_TEST_CASE(the_names_of_a_large_table_do_not_fill_the_corpus) {
  const SearchResult result = search("large_table", 100'000, 1);
  BOOST_TEST(result.failures.empty());
  BOOST_TEST(result.corpus.size() < 300U);
}

BOOST_AUTO_TEST_CASE(bugs_that_no_new_branch_leads_to_are_found) {
  check_found("square", 300'000);
  check_found("without_branches", 5'000'000);
  check_found("loop_progress", 600'000);
  check_found("behind_a_gate", 100'000);
  check_found("all_cases", 150'000);
  check_found("equal_parts", 2'000);
}

BOOST_AUTO_TEST_CASE(fresh_inputs_have_boundaries_and_repeats) {
  check_found("near_a_power", 30'000, "random");
  check_found("one_kind_only", 10'000, "random");
  check_found("equal_parts", 200, "random");
}

BOOST_AUTO_TEST_CASE(every_technique_is_used_and_can_be_switched_off) {
  const std::set<std::string> needing_a_goal{"keyframes", "traces", "targets", "examples", "aim", "lengths"};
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
        for (const CorpusEntry& input : search("everything", 1'000, seed, {}, strategy).corpus)
          trees.push_back(input.tree);
        return trees;
      };
      BOOST_TEST(corpus(1) == corpus(1));
      BOOST_TEST(corpus(1) != corpus(2));
    }
  }
}

BOOST_AUTO_TEST_CASE(where_the_heap_puts_a_string_does_not_change_the_search) {
  const auto corpus = [] {
    Names trees;
    for (const CorpusEntry& input : search("everything", 5'000, 1, {}, "uniform").corpus)
      trees.push_back(input.tree);
    return trees;
  };
  const Names usual = corpus();
  setenv("GLIBC_TUNABLES", "glibc.malloc.tcache_count=0", 1);
  const Names moved = corpus();
  unsetenv("GLIBC_TUNABLES");
  BOOST_TEST(usual == moved);
}
