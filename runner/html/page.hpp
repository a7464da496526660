// The HTML report: one page that needs no script, network or server.
#pragma once

#include <string>

#include "runner/coverage/source_coverage.hpp"
#include "runner/project/workspace.hpp"

namespace coppice::detail {

std::string report_page(Workspace& workspace, const SourceCoverage& coverage);

}  // namespace coppice::detail
