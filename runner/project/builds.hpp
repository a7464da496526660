// All the test binaries of a project's builds.
#pragma once

#include <string>
#include <vector>

#include "session/test_binary.hpp"

namespace coppice::detail {

struct TestBinaries {
  std::vector<TestBinary> binaries;
  std::vector<std::string> problems;  // Printable. Targets that are not built, or that do not load.
};

// Of the build trees at or just under `folder`. A target that is built in several trees or configurations is
// taken once, from the latest build.
TestBinaries load_test_binaries(const std::string& folder);

}  // namespace coppice::detail
