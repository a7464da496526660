// `coppice push` and `coppice pull`, between two clones. tests/unit/corpus/sharing_test.cpp has the hard
// cases.
#include "project.hpp"

using namespace coppice::test;

BOOST_FIXTURE_TEST_CASE(a_shallow_clone_finds_from_the_teams_corpus_what_it_misses_cold, GitProject) {
  const std::string bare = elsewhere.path("team.git");
  dir.write("second", "");
  repo.commit("Give it a history");
  repo.git({"clone", "-q", "--bare", dir.path(), bare});
  expect(coppice({"push"}), 2, {"cannot reach the remote \"origin\""});
  expect(coppice({"pull", bare}), 0, {"Nothing has been pushed"});
  expect(check("names", {"--runs", "30000", "--seed", "1"}), 0);
  const std::string failure = find_bug();
  expect(coppice({"push", bare}), 0, {"Pushed the corpus"});
  expect(coppice({"push", bare}), 0, {"Nothing is new"});

  const RunOptions in_clone{.cwd = elsewhere.path("clone")};
  repo.git({"clone", "-q", "--depth=1", "file://" + bare, in_clone.cwd});
  BOOST_TEST(!contains(repo.git({"-C", in_clone.cwd, "for-each-ref"}), "coppice"));
  unlink(PROJECT_LINK);
  BOOST_TEST_REQUIRE(symlink(in_clone.cwd.c_str(), PROJECT_LINK) == 0);
  elsewhere.write("clone/article_bug", "");
  const Words brief{"--runs", "3", "--seed", "1"};
  expect(check("names", brief, in_clone), 0);
  expect(coppice({"pull"}, in_clone), 0, {"Pulled the corpus from origin", "0 failures"});
  expect(check("names", brief, in_clone), 1, {"\"Art.\""});

  expect(coppice({"push", "--failures"}, in_clone), 0, {"Pushed the failures"});
  expect(coppice({"pull", bare}), 0, {"the corpus and the failures"});
  expect(coppice({"list"}), 0, {"Art.", failure});
}
