// The derived key-frames that one module can show: the outcomes of the user's branches whose code holds a
// coverage point. An outcome that the optimiser has folded away is not among them.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "runner/source/position.hpp"

namespace coppice::detail {

struct DerivedKeyframe {
  std::uint64_t id = 0;  // A hash of the file and the name.
  std::string name;
  std::size_t file = 0;
  int line = 0;
  SourceRange code;

  // Within its module's `points`: those of its own code, and then those of the outcomes within it.
  std::size_t first_point = 0;
  std::size_t own_end = 0;
  std::size_t end = 0;
};

struct ModuleKeyframes {
  struct File {
    std::string path;  // Absolute, and free of symlinks.
    std::string stamp;
    bool is_newer = false;  // Than the module, so that positions may have moved. It has no key-frames.
  };

  std::string module;
  bool has_debug_information = false;
  std::vector<File> files;
  std::vector<DerivedKeyframe> keyframes;
  std::vector<std::uint64_t> points;

  // A hit of any one means that it was taken.
  std::span<const std::uint64_t> points_of(const DerivedKeyframe& keyframe) const {
    return std::span(points).subspan(keyframe.first_point, keyframe.end - keyframe.first_point);
  }
};

// Of the sources within `work_dir`. It is worked out once for each build. Throws Error.
const ModuleKeyframes& keyframes_of_module(const std::string& module, const std::string& work_dir,
                                           const std::string& cache_folder);

}  // namespace coppice::detail
