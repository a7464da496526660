// Tells the CI service, if there is one, how the runs went.
#pragma once

#include <vector>

#include "runner/run/archive.hpp"
#include "runner/run/property_run.hpp"

namespace coppice::detail {

void publish_to_ci(const std::vector<PropertyRun>& runs, Archive& archive);

}  // namespace coppice::detail
