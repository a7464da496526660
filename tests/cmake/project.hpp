// A copy of a project, and its build tree, in a scratch directory.
#pragma once

#include <cstdlib>
#include <string>

#include "support/expect.hpp"

// Shows the whole text when it fails.
#define CHECK_CONTAINS(text, part) \
  BOOST_TEST(::coppice::test::contains(text, part), "no \"" << (part) << "\" in:\n" << (text))

namespace coppice::test {

inline const std::string find_coppice = "-DCMAKE_PREFIX_PATH=" INSTALL_PREFIX;
inline const std::string installed_runner = INSTALL_PREFIX "/bin/coppice";

class Project {
 public:
  // `name` is a folder of projects/, or with a slash in it, of Coppice's source tree.
  explicit Project(const std::string& name) {
    add(contains(name, "/") ? name : "tests/cmake/projects/" + name, ".");
  }

  // Copies a directory of Coppice's source tree into the project.
  void add(const std::string& from, const std::string& to) const {
    run_ok({"cmake", "-E", "copy_directory", source_dir() + "/" + from, source(to)});
  }

  std::string source(const std::string& relative) const { return scratch_.path("source/" + relative); }
  std::string built(const std::string& relative) const { return scratch_.path("build/" + relative); }

  RunResult configure(const Words& options) const {
    return run(Words{"cmake", "-S", source(""), "-B", built("")} + options);
  }
  void build(const Words& options = {}) const {
    const char* jobs = std::getenv("CMAKE_BUILD_PARALLEL_LEVEL");
    run_ok(Words{"cmake", "--build", built(""), "--parallel", jobs != nullptr ? jobs : "2"} + options);
  }
  RunResult ctest(const Words& options = {}, const std::map<std::string, std::string>& env = {}) const {
    return run(Words{"ctest", "--output-on-failure"} + options, {.cwd = built(""), .env = env});
  }

  // For a project that has a bug. The failure ends the search, so the seed decides it and not the clock.
  RunResult ctest_until_failure() const {
    return ctest({}, {{"COPPICE_SEED", "1"}, {"COPPICE_BUDGET", "5m"}});
  }

  // Against the moved installation, and it must succeed. Returns what CMake printed.
  std::string configure_installed(const Words& options) const {
    const RunResult result = configure(options + Words{find_coppice});
    BOOST_TEST_REQUIRE(result.status == 0, result.output);
    return result.output;
  }

 private:
  ScratchDir scratch_;
};

// CMake wraps its messages and JSON may be indented, so tests compare text without its white space.
inline std::string squeezed(std::string text) {
  std::erase_if(text, [](char c) { return c == ' ' || c == '\n'; });
  return text;
}

inline RunResult seeded_search(const std::string& runner, const std::string& binary,
                               const std::string& executions, const std::string& coverage = "auto") {
  return run(
      {runner, "run", binary, "--coverage", coverage, "--seed", "1", "--runs", executions, "--db", "none"});
}

}  // namespace coppice::test
