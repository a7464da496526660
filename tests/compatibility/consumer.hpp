// The consumer project, built once against the installed Coppice, and put back as it was for each case.
#pragma once

#include <filesystem>

#include "cmake/project.hpp"
#include "support/expect.hpp"

namespace coppice::test {

using Variables = std::map<std::string, std::string>;

inline const Variables with_bugs{{"BUGS", "1"}};

inline const Project& built_consumer() {
  static const Project project("tests/compatibility/consumer");
  if (!std::filesystem::exists(project.source(".git"))) {
    GitRepo(project.source("")).commit("As released");
    project.configure_installed({"-GNinja"});
    project.build();
  }
  return project;
}

struct Consumer {
  Consumer() {
    run_ok({"sh", "-c", "git checkout -q . && git clean -dfq && rm -rf .git/coppice"},
           {.cwd = project.source("")});
  }

  RunResult coppice(const Words& words, const Variables& variables = {},
                    const std::string& input = {}) const {
    return run(Words{installed_runner} + words, {project.source(""), variables, input});
  }

  // `results` then has its JSON.
  RunResult run_target(const std::string& target, const Words& flags, const Variables& variables = {}) const {
    return coppice(Words{"run", project.built(target), "--json", scratch.path("results.json")} + flags,
                   variables);
  }

  std::vector<Json> results() const {
    return Json::parse(scratch.read("results.json")).at("properties").items();
  }

  std::vector<Json> listed(const Words& flags = {}) const {
    return Json::parse(coppice(Words{"list", "--json"} + flags).output).at("failures").items();
  }

  void remove_examples() const { std::filesystem::remove_all(project.source("regressions")); }

  const Project& project = built_consumer();
  ScratchDir scratch;
};

}  // namespace coppice::test
