#include "search/corpus.hpp"

#include <boost/test/unit_test.hpp>

#include "search/rare_first.hpp"

using namespace coppice::detail;

BOOST_AUTO_TEST_CASE(a_smaller_input_takes_a_feature_over) {
  Corpus corpus({});
  const std::uint32_t features[] = {0};
  BOOST_TEST((corpus.judge(features, 10, 1) == Novelty::reached));
  const EntryPointer large = corpus.add(std::make_shared<Entry>(), features, 10);
  BOOST_TEST((corpus.judge(features, 10, 1) == Novelty::none));
  BOOST_TEST((corpus.judge(features, 9, 1) == Novelty::smaller));
  const EntryPointer small = corpus.add(std::make_shared<Entry>(), features, 9);
  BOOST_TEST(corpus.holds(*small));
  BOOST_TEST(!corpus.holds(*large));
}

BOOST_AUTO_TEST_CASE(a_full_corpus_evicts_what_adds_least) {
  Corpus corpus({.entries = 200});
  std::vector<EntryPointer> reaching;
  for (std::uint32_t point = 0; point < 2000; ++point) {
    const bool only_counts = point % 20 != 0;
    const std::uint32_t features[] = {point * levels + (only_counts ? 1 : 0)};
    corpus.judge(features, 1, point + 1);
    const EntryPointer entry = corpus.add(std::make_shared<Entry>(), features, 1);
    if (!only_counts) reaching.push_back(entry);
    BOOST_REQUIRE(corpus.entries().size() <= 200U);
  }
  for (const EntryPointer& entry : reaching) BOOST_TEST(corpus.holds(*entry));
}

BOOST_AUTO_TEST_CASE(all_that_reach_something_are_stored_and_few_others) {
  Corpus corpus({});
  for (std::uint32_t point = 0; point < 4000; ++point) {
    const std::uint32_t features[] = {point * levels + (point % 4 != 0 ? 1 : 0)};
    corpus.judge(features, 1, point + 1);
    corpus.add(std::make_shared<Entry>(), features, 1);
  }
  const std::vector<EntryPointer> best = corpus.best_entries();
  BOOST_TEST(std::ranges::count_if(best, [](const EntryPointer& entry) { return entry->owned[0] > 0; }) ==
             1000);
  BOOST_TEST(best.size() == 1500U);
}

BOOST_AUTO_TEST_CASE(an_entry_that_runs_a_change_is_chosen_over_one_that_comes_near) {
  Corpus corpus({});
  for (const std::uint32_t aim : {1U, 4096U, 1U}) {
    const auto point = static_cast<std::uint32_t>(corpus.entries().size());
    const std::uint32_t features[] = {point * levels};
    corpus.judge(features, 1, point + 1);
    const EntryPointer entry = corpus.add(std::make_shared<Entry>(), features, 1);
    entry->work = 100;
    entry->aim = aim;
  }
  RareFirst parents(corpus, std::nullopt, Techniques({}));
  Random random(1);
  for (int i = 0; i < 20; ++i) BOOST_TEST(parents.pick(random)->aim == 4096U);
}
