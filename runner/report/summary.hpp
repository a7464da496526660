// The closing lines of a run.
#pragma once

#include <string>
#include <vector>

#include "runner/execute/property_run.hpp"

namespace coppice::detail {

std::string summarise(const PropertyRun& run);

// One line for a command that was to run `planned` properties.
std::string summarise_all(const std::vector<PropertyRun>& runs, std::size_t planned);

std::string full_name(const PropertyKey& key);  // As CTest calls it. Printable.

std::string execution_rate(const SearchProgress& progress);  // "1.23M/s"

}  // namespace coppice::detail
