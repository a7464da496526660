// How the derived key-frames stand after a run, or after several together.
#pragma once

#include <cstdint>
#include <set>
#include <string>

#include "base/json.hpp"
#include "corpus/runs.hpp"

namespace coppice::detail {

// Its text may come from any database, so it is only shown.
struct NamedKeyframe {
  std::string file;  // Relative to the top of the work tree.
  int line = 0;
  std::string name;

  auto operator<=>(const NamedKeyframe&) const = default;
  std::string place() const;  // "codec.cpp:7"
};

struct KeyframeReach {
  std::string since;  // The commit whose key-frames were replayed. Empty if none are stored.
  std::uint64_t held = 0;
  std::uint64_t regained = 0;
  std::set<NamedKeyframe> lost;
  std::set<NamedKeyframe> new_taken;
  std::set<NamedKeyframe> new_missed;

  // Both give an empty one for what is missing or malformed.
  static KeyframeReach from_json(const Json& json);
  static KeyframeReach of_run(const RunRecord& run);
  Json to_json() const;
};

}  // namespace coppice::detail
