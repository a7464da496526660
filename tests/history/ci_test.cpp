// Runs the commands in examples/ci, as they stand there. The test plays the service: it clones and sets
// the variables. The installed Coppice stands for the step that would install it.
#include "post_project.hpp"

using namespace coppice::test;
using coppice::detail::concat;

namespace {

// The shell script in the block that follows the last of `keys`, each of which is sought after the one
// before.
std::string recipe_script(const std::string& file, const Words& keys) {
  const std::string recipe = read_file(concat(source_dir(), "/examples/ci/", file));
  std::size_t at = 0;
  for (const std::string& key : keys)
    BOOST_TEST_REQUIRE((at = recipe.find(key, at)) != std::string::npos, key);
  const std::size_t key_column = at - recipe.rfind('\n', at) - 1;
  std::string script;
  for (std::string_view line :
       coppice::detail::lines_of(std::string_view(recipe).substr(recipe.find('\n', at) + 1))) {
    if (line.empty() || line.find_first_not_of(' ') <= key_column) break;
    line = coppice::detail::trimmed(line);
    script += concat(line.substr(line.starts_with("- ") ? 2 : 0), '\n');
  }
  BOOST_TEST_REQUIRE(!script.empty());
  return script;
}

struct CiJob {
  std::string test;
  std::string report;  // Runs whatever the outcome.

  RunResult run_in(const std::string& folder, const Variables& variables) const {
    const RunOptions options{folder, environment(variables)};
    RunResult result = run({"bash", "-ec", test}, options);
    expect(run({"bash", "-ec", report}, options), 0);
    return result;
  }
};

CiJob github_job(const std::string& name) {
  const auto step = [&](const char* title) {
    return recipe_script("github-actions.yml", {"  " + name + ":", title, "run: |"});
  };
  return {step("name: Test"), step("name: Report")};
}

CiJob gitlab_job(const std::string& name) {
  const auto list = [&](const char* key) { return recipe_script("gitlab-ci.yml", {'\n' + name + ':', key}); };
  return {list("script:"), list("after_script:")};
}

struct Pipeline : PostProject {
  // It has only the one ref, and a detached head.
  std::string shallow_clone(const std::string& name, const std::string& ref) const {
    const std::string folder = elsewhere.path(name);
    repo.git({"init", "-q", folder});
    repo.git({"-C", folder, "remote", "add", "origin", "file://" + dir.path()});
    repo.git({"-C", folder, "fetch", "-q", "--depth=50", "origin", ref});
    repo.git({"-C", folder, "checkout", "-q", "FETCH_HEAD"});
    BOOST_TEST(elsewhere.exists(name + "/.git/shallow"));
    return folder;
  }

  // Returns the log of the pull request's job.
  std::string follow(const CiJob& default_branch, const CiJob& pull_request, Variables variables) const {
    run_ok({"sh", "-c",
            "for n in $(seq 60); do git -c user.name=Test -c user.email=test@example.com "
            "-c commit.gpgsign=false commit -q --allow-empty -m $n; done"},
           {.cwd = dir.path()});
    repo.git({"remote", "add", "origin", "file://" + dir.path()});
    expect(default_branch.run_in(dir.path(), {{"COPPICE_BUDGET", "20ms"}, {"COPPICE_SEED", "1"}}), 0);

    repo.branch("surcharge");
    add_bug();
    repo.commit("Add a surcharge");
    const std::string clone = shallow_clone("job", "surcharge");
    // The property that has the bug searches until it fails, and the other is left out.
    elsewhere.write("job/build/CTestCustom.cmake",
                    "set(CTEST_CUSTOM_TESTS_IGNORE post_props.districts_are_small)\n");
    variables.insert({{"COPPICE_BUDGET", "10m"}, {"COPPICE_SEED", "1"}, {"CI", "true"}});
    const RunResult job = pull_request.run_in(clone, variables);
    expect(job, 8,
           {"Pulled the corpus", "from the corpus", "changed since main", "is new: never seen on main"});
    expect_text(elsewhere.read("job/coppice-results/index.html"),
                {"1 new", "Add a surcharge", "grams == 2000"});
    expect_text(elsewhere.read("job/build/junit.xml"), {"\"grams\": 2000"});
    return job.output;
  }

  // Returns the example, as promoted in a clone that has no build.
  std::string promoted(const std::string& name, const std::string& script,
                       const std::string& input = "") const {
    const RunOptions options{shallow_clone(name, "surcharge"), environment(), input};
    return run_ok({"sh", "-ec", script + "; cat regressions/post_props/heavier_costs_more/*.json"}, options);
  }
  void expect_promotions(const std::string& log) const {
    const Words example{"Wrote", "\"grams\": 2000"};
    expect_text(promoted("from log", "coppice promote -", log), example);
    expect_text(
        promoted("from artefact", "coppice merge ../job/coppice-results/corpus.db; coppice promote --all"),
        example);
  }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(recipes, Pipeline)

BOOST_AUTO_TEST_CASE(github_actions) {
  const std::string log = follow(github_job("default-branch"), github_job("pull-request"),
                                 {{"GITHUB_ACTIONS", "true"},
                                  {"GITHUB_BASE_REF", "main"},
                                  {"GITHUB_HEAD_REF", "surcharge"},
                                  {"GITHUB_STEP_SUMMARY", elsewhere.path("summary")}});
  expect_text(log,
              {"\n::error file=post_props.cpp,line=12,title=post_props.heavier_costs_more%3A check failure",
               "%0Agrams = 2000"});
  expect_text(elsewhere.read("summary"), {"1 failed", "new: never seen on main", "&quot;grams&quot;: 2000"});
  expect_promotions(log);
}

BOOST_AUTO_TEST_CASE(gitlab_ci) {
  run_ok({"ln", "-s", dir.path(), elsewhere.path("upstream.git")});
  const std::string log = follow(gitlab_job("default-branch"), gitlab_job("merge-request"),
                                 {{"CI_MERGE_REQUEST_TARGET_BRANCH_NAME", "main"},
                                  {"CI_COMMIT_REF_NAME", "surcharge"},
                                  {"CI_REPOSITORY_URL", "file://" + elsewhere.path("a/fork.git")},
                                  {"CI_PROJECT_PATH", "a/fork"},
                                  {"CI_MERGE_REQUEST_PROJECT_PATH", "upstream"}});
  expect_text(log, {}, {"::error"});
  expect_promotions(log);
}

BOOST_AUTO_TEST_SUITE_END()
