// A scratch project that the test binary takes for its own. A suite defines PROPS, the binary's path,
// PROPS_TARGET and PROJECT_LINK.
#pragma once

#include <unistd.h>

#include <boost/test/unit_test.hpp>
#include <string>
#include <vector>

#include "support/expect.hpp"

namespace coppice::test {

struct PlainProject {
  PlainProject() {
    dir.write("CMakeLists.txt", "add_property_test(" PROPS_TARGET " SOURCES props.cpp)\n");
    dir.write("build/empty", "");
    unlink(PROJECT_LINK);
    BOOST_TEST_REQUIRE(symlink(dir.path().c_str(), PROJECT_LINK) == 0);
  }
  ~PlainProject() { unlink(PROJECT_LINK); }

  RunResult coppice(const Words& words, RunOptions options = {}) const {
    if (options.cwd.empty()) options.cwd = dir.path();
    return run(Words{runner_path()} + words, options);
  }

  // Runs one property; `said` then gives its JSON.
  RunResult check(const std::string& property, const Words& flags = {},
                  const RunOptions& options = {}) const {
    return coppice(Words{"run", PROPS, "--property", property, "--json", report()} + flags, options);
  }
  RunResult search(const Words& flags = {}) const {
    return check("prices", Words{"--runs", "3000", "--seed", "1"} + flags);
  }

  std::string report() const { return elsewhere.path("report.json"); }
  Json said() const { return Json::parse(read_file(report())).at("properties").items().at(0); }
  std::vector<Json> listed(const Words& flags = {}) const {
    return Json::parse(coppice(Words{"list", "--json"} + flags).output).at("failures").items();
  }
  std::string state() const { return listed().at(0).at("state").text(); }

  // Plants the bug, and returns the ID of its failure.
  std::string find_bug(const Words& flags = {}) const {
    dir.write("bug", "");
    expect(search(flags), 1);
    return said().at("failures").items().at(0).at("id").text();
  }

  std::string add_example(const std::string& name, const std::string& text) const {
    return dir.write("regressions/" PROPS_TARGET "/" + name + ".json", text);
  }

  RunResult paste(const std::string& command) const {
    return run({"sh", "-c", command}, {.cwd = elsewhere.path()});
  }

  ScratchDir dir;
  ScratchDir elsewhere;
};

struct GitProject : PlainProject {
  GitProject() {
    dir.write(".gitignore", "/build/\n");
    repo.commit("Start");
  }

  GitRepo repo{dir.path()};
};

}  // namespace coppice::test
