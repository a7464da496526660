// Reads the small text files of /proc and /sys.
#pragma once

#include <optional>
#include <string>

namespace coppice::detail {

// The text without its closing newline, or nothing when the file cannot be opened.
std::optional<std::string> read_system_file(const std::string& path);

// A number in a `status` file of /proc, such as `TracerPid`. Zero when it is missing.
unsigned long long status_number(const std::string& path, const std::string& field, int base);

}  // namespace coppice::detail
