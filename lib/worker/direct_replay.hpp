// Runs one example in this very process, where a debugger sees all of it.
#pragma once

#include <string>

#include "coppice/property.hpp"

namespace coppice::detail {

// Returns the exit status. Throws Error if the example does not load.
int replay_directly(const Property& property, const std::string& path, const std::string& working_directory);

}  // namespace coppice::detail
