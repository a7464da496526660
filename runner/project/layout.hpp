// Finds a target's binary and examples in a checkout where it has never been run.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "session/test_binary.hpp"

namespace coppice::detail {

struct BuildTree {
  std::string build_dir;
  std::string source_dir;
};

std::optional<BuildTree> enclosing_build_tree(const std::string& directory);

// The paths of the test binaries, built or not, of the build trees at or just under `tops`.
std::vector<std::string> listed_binaries(const std::vector<std::string>& tops);

// Asks the binaries that the build trees at or just under `folders` list, those named `target` first.
std::optional<TestBinary> find_test_binary(const std::vector<std::string>& folders,
                                           const std::string& target);

// From the one CMakeLists.txt under `top` that calls add_property_test(<target> ...). Absent when there is
// none or several, or when only CMake could work the path out.
std::optional<std::string> find_examples_root(const std::string& top, const std::string& target);

}  // namespace coppice::detail
