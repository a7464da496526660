// The reports that follow a command's runs.
#pragma once

#include <vector>

#include "runner/ci/standings.hpp"
#include "runner/execute/property_run.hpp"
#include "runner/project/archive.hpp"

namespace coppice::detail {

struct FinishedRuns {
  const std::vector<PropertyRun>& runs;
  std::size_t planned;  // More than there are runs, after an interrupt.
  Standings standings;
  const Archive& archive;
};

// It decides for itself whether it is wanted. An Error from it is a warning.
using WriteReport = void(const FinishedRuns& finished);

void publish(const std::vector<PropertyRun>& runs, std::size_t planned, Archive& archive);

}  // namespace coppice::detail
