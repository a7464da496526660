// A scratch project whose build tree lists some of the fixtures.
#pragma once

#include "../runner/project.hpp"

namespace coppice::test {

struct BuiltProject : GitProject {
  static std::string binary(const std::string& target) { return BINARIES "/" + target; }

  void list_binaries(const Words& targets) const {
    std::string list;
    for (const std::string& target : targets) list += binary(target) + '\n';
    dir.write("build/CMakeCache.txt", "");
    dir.write("build/coppice-tests.txt", list);
  }

  RunResult run_harness(const std::string& target, const Words& flags, const RunOptions& options = {}) const {
    return coppice(Words{"run", binary(target), "--seed", "1", "--json", report()} + flags, options);
  }

  Json first_failure() const { return said().at("failures").items().at(0); }
};

}  // namespace coppice::test
