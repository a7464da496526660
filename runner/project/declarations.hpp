// Whether the sources still declare a name that this build does not have. If they do, it is only compiled
// out. These read text and evaluate nothing, so in doubt they say yes.
#pragma once

#include <string>
#include <vector>

namespace coppice::detail {

bool declares_target(const std::string& top, const std::string& target);

// In a file that CMake plainly gives to the target, or in one under `homes` that it gives to no other.
bool declares_property(const std::string& top, const std::vector<std::string>& homes,
                       const std::string& target, const std::string& property);

}  // namespace coppice::detail
