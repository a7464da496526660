// Which sanitizers this program has, however their flags got into its build.
#pragma once

#include <string>
#include <vector>

namespace coppice::detail {

std::vector<std::string> linked_sanitizers();  // As their reports name them.

}  // namespace coppice::detail
