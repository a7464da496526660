// Which sanitizers this program has, however their flags got into its build.
#pragma once

#include <string>
#include <vector>

namespace coppice::detail {

std::vector<std::string> linked_sanitizers();  // As their reports name them.

// Whether the binary itself gives a sanitizer suppressions, or names a file of them.
bool has_own_suppressions();

}  // namespace coppice::detail
