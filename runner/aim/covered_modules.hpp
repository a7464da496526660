// The files whose code gives a worker its coverage.
#pragma once

#include <string>
#include <vector>

#include "runner/binary/line_map.hpp"
#include "session/session.hpp"

namespace coppice::detail {

struct CoveredModule {
  std::string path;
  PointKind kind;
};

// The binary, its shared twins and what breakpoints watch, and then those of `opened` that give coverage.
// Throws Error when one cannot be read.
std::vector<CoveredModule> covered_modules(const TestBinary& binary, const SessionOptions& options,
                                           std::span<const OpenedLibrary> opened);

}  // namespace coppice::detail
