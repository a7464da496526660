// The project in post/, as a git repository that uses the installed Coppice.
#pragma once

#include <cstdlib>

#include "base/text.hpp"
#include "corpus/ci_variables.hpp"
#include "support/expect.hpp"

namespace coppice::test {

using Variables = std::map<std::string, std::string>;

// These tests may themselves be running in CI, whose variables they must not see.
inline Variables environment(Variables variables = {}) {
  for (const char* name : detail::base_variables) variables.try_emplace(name);
  for (const char* name : detail::branch_variables) variables.try_emplace(name);
  for (const char* name :
       {"GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY", "GITHUB_WORKSPACE", "GITLAB_CI", "JENKINS_URL"})
    variables.try_emplace(name);
  variables["PATH"] = detail::concat(INSTALL_PREFIX "/bin:", std::getenv("PATH"));
  return variables;
}

struct PostProject {
  PostProject() {
    run_ok({"cp", "-R", source_dir() + "/tests/history/post/.", dir.path()});
    dir.write(".gitignore", "/build/\n/coppice-*/\n");
    repo.commit("Open the post office");
  }

  void configure(const std::string& compiler = "clang++") const {
    run_ok({"cmake", "-B", "build", "-G", "Ninja", "-DCMAKE_CXX_COMPILER=" + compiler},
           {dir.path(), environment()});
  }
  void build() const { run_ok({"cmake", "--build", dir.path("build")}); }

  void insert_before(const std::string& file, const std::string& anchor, const std::string& lines) const {
    std::string text = dir.read(file);
    dir.write(file, text.insert(text.find(anchor), lines));
  }
  // It is on line 6, and makes 2,000 grams cost more than 2,001.
  void add_bug() const {
    insert_before("postage.cpp", "  if (express)", "  if (grams == 2000) cents += 500;\n");
  }

  RunResult coppice(const Words& words, const Variables& variables = {}) const {
    return run(Words{runner_path()} + words, {dir.path(), environment(variables)});
  }
  RunResult search(const Words& flags = {}, const Variables& variables = {}) const {
    const Words bounds{"--runs", "5000", "--seed", "1", "--json", elsewhere.path("said.json")};
    return coppice(Words{"run", dir.path("build/post_props")} + bounds + flags, variables);
  }
  Json said() const { return Json::parse(elsewhere.read("said.json")).at("properties").items().at(0); }

  std::string report(const Words& flags = {}) const {
    expect(coppice(Words{"report", elsewhere.path("report")} + flags), 0);
    return elsewhere.read("report/index.html");
  }

  ScratchDir dir;
  ScratchDir elsewhere;
  GitRepo repo{dir.path()};
};

inline void expect_text(const std::string& text, const Words& present, const Words& absent = {}) {
  BOOST_TEST_CONTEXT("In:\n" << text) {
    for (const std::string& part : present) BOOST_TEST(contains(text, part), "missing: " << part);
    for (const std::string& part : absent) BOOST_TEST(!contains(text, part), "unwanted: " << part);
  }
}

}  // namespace coppice::test
