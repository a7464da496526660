#include "runner/keyframes/module_keyframes.hpp"

#include <filesystem>
#include <map>

#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "base/wire.hpp"
#include "corpus/repository.hpp"
#include "runner/binary/module_cache.hpp"
#include "runner/binary/point_positions.hpp"
#include "runner/source/framework_files.hpp"
#include "runner/source/outcomes.hpp"
#include "runner/source/parsed_source.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

std::uint64_t keyframe_id(const std::string& file, const std::string& name) {
  return std::stoull(content_hash(concat(file, '\0', name)).substr(0, 16), nullptr, 16);
}

bool is_written_after(const std::string& path, const std::string& other) {
  std::error_code missing;
  return std::filesystem::last_write_time(path, missing) > std::filesystem::last_write_time(other, missing);
}

void add_keyframes_of_file(ModuleKeyframes& module, const std::string& path, const std::string& work_dir,
                           const std::vector<PointPosition>& positions) {
  module.files.push_back({path, file_stamp(path), is_written_after(path, module.module)});
  const std::unique_ptr<ParsedSource> source =
      module.files.back().is_newer ? nullptr : ParsedSource::read(path);
  if (source == nullptr) return;
  std::vector<BranchOutcome> outcomes = outcomes_in(source->definitions);
  std::vector<std::vector<std::uint64_t>> own(outcomes.size());
  for (const auto& [point, position] : positions) {
    if (const std::optional<std::size_t> index = outcome_at(outcomes, position)) own[*index].push_back(point);
  }
  std::vector<DerivedKeyframe> keyframes;
  for (std::size_t index = 0; index < outcomes.size(); ++index) {
    const std::size_t first = module.points.size();
    module.points.insert(module.points.end(), own[index].begin(), own[index].end());
    const std::size_t end = module.points.size();
    BranchOutcome& outcome = outcomes[index];
    keyframes.push_back(
        {0, std::move(outcome.name), module.files.size() - 1, outcome.line, outcome.code, first, end, end});
  }
  for (std::size_t index = outcomes.size(); index-- > 0;) {
    if (const std::optional<std::size_t> parent = outcomes[index].parent)
      keyframes[*parent].end = std::max(keyframes[*parent].end, keyframes[index].end);
  }
  const std::string file = path_within(path, work_dir);
  for (DerivedKeyframe& keyframe : keyframes) {
    if (keyframe.first_point == keyframe.end) continue;
    keyframe.id = keyframe_id(file, keyframe.name);
    module.keyframes.push_back(std::move(keyframe));
  }
}

ModuleKeyframes derive_keyframes(const std::string& path, const std::string& work_dir) {
  DebugInfo info(path);
  ModuleKeyframes module{path, !info.units().empty(), {}, {}, {}};
  if (!module.has_debug_information || !info.module().is_x86_64()) return module;
  std::map<std::string, std::vector<PointPosition>> users;
  for (const auto& [spelling, positions] : find_point_positions(info)) {
    if (is_framework_file(spelling) || !is_source_file(spelling)) continue;
    const std::string file = absolute_path(spelling);
    if (is_within(file, work_dir)) users[file].insert(users[file].end(), positions.begin(), positions.end());
  }
  for (const auto& [file, positions] : users) add_keyframes_of_file(module, file, work_dir, positions);
  return module;
}

ModuleKeyframes cached_keyframes(const std::string& path, const std::string& work_dir,
                                 const std::string& folder) {
  const ModuleCache cache(folder, path, "key-frames in " + work_dir);
  if (const std::optional<std::string> bytes = cache.read()) {
    auto kept = from_wire<ModuleKeyframes>(*bytes);
    const auto is_untouched = [](const ModuleKeyframes::File& file) {
      return file_stamp(file.path) == file.stamp;
    };
    if (std::ranges::all_of(kept.files, is_untouched)) return kept;
  }
  ModuleKeyframes module = derive_keyframes(path, work_dir);
  cache.write(to_wire(module));
  return module;
}

}  // namespace

const ModuleKeyframes& keyframes_of_module(const std::string& module, const std::string& work_dir,
                                           const std::string& cache_folder) {
  static std::map<std::string, ModuleKeyframes> by_module;
  const std::string key = concat(module, '\0', work_dir);
  const auto known = by_module.find(key);
  return known != by_module.end() ? known->second
                                  : by_module[key] = cached_keyframes(module, work_dir, cache_folder);
}

}  // namespace coppice::detail
