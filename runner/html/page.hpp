// The HTML report: one page that needs no script, network or server.
#pragma once

#include <string>

#include "runner/project/workspace.hpp"

namespace coppice::detail {

std::string report_page(Workspace& workspace);

}  // namespace coppice::detail
