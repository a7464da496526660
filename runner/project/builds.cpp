#include "runner/project/builds.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/project/layout.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {

TestBinaries load_test_binaries(const std::string& folder) {
  std::vector<std::pair<std::filesystem::file_time_type, std::string>> files;
  for (std::string& path : listed_binaries({folder})) {
    std::error_code missing;  // Gives the earliest time.
    files.emplace_back(std::filesystem::last_write_time(path, missing), std::move(path));
  }
  std::sort(files.rbegin(), files.rend());

  TestBinaries found;
  std::set<std::string> names;
  std::set<std::string> targets;
  for (const auto& [time, path] : files) {
    const bool is_new_name = names.insert(name_of(path)).second;
    if (!path_exists(path)) {
      if (is_new_name) found.problems.push_back(printable(concat(path, " does not exist; build it first")));
      continue;
    }
    try {
      TestBinary binary = TestBinary::load(path);
      if (targets.insert(binary.target()).second) found.binaries.push_back(std::move(binary));
    } catch (const Error& error) {
      if (is_new_name) found.problems.push_back(printable(error.what()));
    }
  }
  std::sort(found.binaries.begin(), found.binaries.end(),
            [](const TestBinary& a, const TestBinary& b) { return a.target() < b.target(); });
  return found;
}

}  // namespace coppice::detail
