#include "runner/keyframes/binary_keyframes.hpp"

#include <algorithm>

namespace coppice::detail {

void BinaryKeyframes::add(const ModuleKeyframes& module) {
  if (std::ranges::count(modules_, &module) > 0) return;
  modules_.push_back(&module);
  for (const DerivedKeyframe& keyframe : module.keyframes)
    by_id_[keyframe.id].push_back({&module, &keyframe});
}

bool BinaryKeyframes::was_taken(std::uint64_t id, const ReachedCode& marks) const {
  return std::ranges::any_of(by_id_.at(id), [&](const Copy& copy) {
    const auto marked = marks.find(copy.module->module);
    return marked != marks.end() && std::ranges::any_of(copy.points(), [&](std::uint64_t point) {
             return std::ranges::binary_search(marked->second, point);
           });
  });
}

KeyframeIds BinaryKeyframes::surely_not_taken(KeyframeIds ids, const ReachedCode& marks) const {
  for (const ModuleKeyframes* module : modules_) {
    const auto marked = marks.find(module->module);
    if (marked == marks.end()) continue;
    const auto [asked, regions] = regions_in(*module, ids);
    if (asked.empty()) continue;
    const std::vector<bool> answers = may_have_run(module->module, regions, marked->second);
    for (std::size_t index = 0; index < asked.size(); ++index) {
      if (answers[index]) ids.erase(asked[index]);
    }
  }
  return ids;
}

LineMap BinaryKeyframes::map_code(const ModuleKeyframes& module, const KeyframeIds& ids) const {
  const std::vector<SourceRegion> regions = regions_in(module, ids).second;
  return regions.empty() ? LineMap() : map_regions(module.module, regions);
}

std::pair<std::vector<std::uint64_t>, std::vector<SourceRegion>> BinaryKeyframes::regions_in(
    const ModuleKeyframes& module, const KeyframeIds& ids) const {
  std::pair<std::vector<std::uint64_t>, std::vector<SourceRegion>> found;
  for (const std::uint64_t id : ids) {
    const Copy& copy = by_id_.at(id).front();
    if (std::ranges::count(module.files, copy.file(), &ModuleKeyframes::File::path) == 0) continue;
    found.first.push_back(id);
    found.second.push_back({copy.file(), copy.keyframe->code});
  }
  return found;
}

}  // namespace coppice::detail
