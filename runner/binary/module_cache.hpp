// Keeps on disk what was worked out from one build of a module, since CTest starts a runner for each
// property. A folder that cannot be written, or a damaged file in it, costs only time.
#pragma once

#include <optional>
#include <string>

namespace coppice::detail {

std::string cache_folder_of(const std::string& test_binary);

class ModuleCache {
 public:
  // `question` tells apart the answers about one module.
  ModuleCache(const std::string& folder, const std::string& module_path, const std::string& question);

  std::optional<std::string> read() const;
  void write(const std::string& answer) const;

 private:
  std::string file_;
  std::string stamps_;  // Of what the answer was made from, the runner included.
};

}  // namespace coppice::detail
