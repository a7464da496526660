// Where in the source the compiler put each coverage point. Nothing is disassembled, so this is quick enough
// for a whole module.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runner/binary/debug_info.hpp"

namespace coppice::detail {

struct PointPosition {
  std::uint64_t point;
  Position position;
};

// By absolute path. A point in inlined code is also at each call that led there.
std::map<std::string, std::vector<PointPosition>> find_point_positions(DebugInfo& info);

}  // namespace coppice::detail
