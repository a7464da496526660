// The forms in which `coppice coverage` gives its result.
#pragma once

#include <string>

#include "runner/coverage/source_coverage.hpp"

namespace coppice::detail {

void print_coverage(const SourceCoverage& coverage);
std::string coverage_lcov(const SourceCoverage& coverage);
Json coverage_json(const SourceCoverage& coverage);

std::string describe_blocker(const Blocker& blocker);  // "12 lines behind it; 40 inputs got here; ..."

}  // namespace coppice::detail
