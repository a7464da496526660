// The names that --strategy and --without take.
#pragma once

#include <string>
#include <vector>

namespace coppice::detail {

std::vector<std::string> strategy_names();
std::vector<std::string> technique_names();

}  // namespace coppice::detail
