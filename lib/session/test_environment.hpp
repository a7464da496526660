// The environment and the working directory that add_property_test gave a test.
//
// They are read from the binary's file, since it may not start without them.
#pragma once

#include <string>
#include <vector>

namespace coppice::detail {

struct TestEnvironment {
  // NAME=value to set one and NAME to unset it, over this process's own. Empty if this process has them
  // already, as it does under CTest.
  std::vector<std::string> variables;
  std::string directory;
};

// Empty for a file that add_property_test did not build. Throws Error for a malformed modification.
TestEnvironment read_test_environment(const std::string& binary);

// Changes this process's environment, for a program that it is about to become or to run in itself.
void adopt_variables(const std::vector<std::string>& variables);

}  // namespace coppice::detail
