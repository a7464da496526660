// Takes in a raw input, such as the crash-<hash> file that libFuzzer leaves. It does not say whose it is.
#pragma once

#include <string>

#include "base/example.hpp"
#include "runner/system/command.hpp"
#include "session/test_binary.hpp"

namespace coppice::detail {

bool has_harness(const TestBinary& binary);

// Whether libFuzzer or ClusterFuzz would give a file this name.
bool is_named_like_crash(const std::string& path);

// The file as an example of the harness in --binary, or else of the project's only harness, or else of the
// only one that fails on it. A failure is shrunk and saved first, except for --bisect and --debug.
// Throws Error when no one harness fits.
Example import_crash_file(const std::string& path, const Arguments& arguments);

}  // namespace coppice::detail
