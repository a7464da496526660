// Makes a property of LLVMFuzzerTestOneInput, if the binary defines it.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace coppice::detail {

void adopt_harness(int argc, char** argv);

// Runs the harness on raw files in this process, as a libFuzzer binary does, and returns the exit status.
// Nothing if there is no harness, or if the arguments ask for something else.
std::optional<int> run_harness_on_files(const std::vector<std::string>& arguments);

}  // namespace coppice::detail
