// The derived key-frames of a test binary, over all its modules. One in a header may have a copy in each.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "runner/binary/line_map.hpp"
#include "runner/keyframes/module_keyframes.hpp"
#include "session/shared_reach.hpp"

namespace coppice::detail {

using KeyframeIds = std::set<std::uint64_t>;

class BinaryKeyframes {
 public:
  struct Copy {
    const ModuleKeyframes* module;
    const DerivedKeyframe* keyframe;

    const std::string& file() const { return module->files[keyframe->file].path; }
    std::span<const std::uint64_t> points() const { return module->points_of(*keyframe); }
  };

  void add(const ModuleKeyframes& module);  // It outlives this. A repeat is ignored.

  const std::vector<const ModuleKeyframes*>& modules() const { return modules_; }
  const std::map<std::uint64_t, std::vector<Copy>>& by_id() const { return by_id_; }

  bool was_taken(std::uint64_t id, const ReachedCode& marks) const;

  // Those of which no instruction can have run. An optimiser may leave some ways into an outcome without a
  // point there, so it is not enough that none was hit. Throws Error.
  KeyframeIds surely_not_taken(KeyframeIds ids, const ReachedCode& marks) const;

  LineMap map_code(const ModuleKeyframes& module, const KeyframeIds& ids) const;  // Throws Error.

 private:
  // Of those that are in one of the module's files.
  std::pair<std::vector<std::uint64_t>, std::vector<SourceRegion>> regions_in(const ModuleKeyframes& module,
                                                                              const KeyframeIds& ids) const;

  std::vector<const ModuleKeyframes*> modules_;
  std::map<std::uint64_t, std::vector<Copy>> by_id_;
};

}  // namespace coppice::detail
