// Stored failures that no run of this binary could have left.
#include "corpus/store.hpp"
#include "base/failure_id.hpp"
#include "project.hpp"

using namespace coppice::test;

namespace {

std::string store_failure(const GitProject& project, const Json& input, const std::string& kind = "check",
                          const std::string& message = {}) {
  coppice::detail::Failure failure;
  failure.key = {"shop_props", "prices"};
  failure.kind = kind;
  failure.message = message;
  failure.input = input;
  return coppice::detail::Store(project.dir.path(".git/coppice/corpus.db"))
      .failures()
      .save(failure, {project.repo.git({"rev-parse", "HEAD"}), "", "main"});
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(stored_failures, GitProject)

BOOST_AUTO_TEST_CASE(a_build_without_its_sanitizer_fixes_no_failure) {
  store_failure(*this, Json::object({{"cents", 5}}), "sanitizer", "ThreadSanitizer: data race");
  repo.commit("Change nothing");
  expect(check("prices"), 0, {"found by ThreadSanitizer, which this build lacks"});
  expect(coppice({"replay"}), 0, {"no sign of a fix: it was found by ThreadSanitizer"});
  BOOST_TEST(state() == "open");
}

BOOST_AUTO_TEST_CASE(what_the_property_now_excludes_is_stale_and_never_red) {
  dir.write("bug", "");
  store_failure(*this, Json::object({{"cents", 999999}}));
  const std::string rejected = store_failure(*this, Json::object({{"cents", 13}}));
  expect(check("prices"), 0, {coppice::detail::short_id(rejected) + " is stale"});
  BOOST_TEST(said().at("stale").items().size() == 2U);
  BOOST_TEST(listed().size() == 2U);
  for (const Json& failure : listed()) BOOST_TEST(failure.at("state").text() == "stale");
  expect(coppice({"replay", rejected}), 2, {"cents != 13"});
  expect(coppice({"promote", "--all"}), 0, {"no failure to promote"});
}

BOOST_AUTO_TEST_CASE(an_ambiguous_id_names_the_candidates) {
  std::map<char, std::string> by_first_digit;
  for (int cents = 0;; ++cents) {
    const std::string hash = store_failure(*this, Json::object({{"cents", cents}}));
    const auto [earlier, is_new] = by_first_digit.emplace(hash[0], hash);
    if (is_new) continue;
    expect(coppice({"show", hash.substr(0, 1)}), 2, {"ambiguous", hash, earlier->second});
    return;
  }
}

BOOST_AUTO_TEST_CASE(only_a_confirmed_trace_is_promoted) {
  const std::string hash = store_failure(*this, Json::object({{"cents", 1000}}));
  for (const bool confirmed : {false, true}) {
    coppice::detail::Store(dir.path(".git/coppice/corpus.db"))
        .traces()
        .save({"shop_props", "prices"}, {hash, {"priced"}, confirmed});
    expect(coppice({"promote", hash, "--name", "a"}), 0);
    BOOST_TEST(contains(dir.read("regressions/shop_props/prices/a.json"), "priced") == confirmed);
  }
}

BOOST_AUTO_TEST_SUITE_END()
