// Looks through build trees and CMakeLists.txt files.
#include "runner/project/layout.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/project/source_tree.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

constexpr int build_tree_depth = 3;  // As deep as out/build/<preset>.

// The EXAMPLES of the call that declares `target`, as it is written.
std::optional<std::string> declared_examples(std::string_view text, const std::string& target) {
  const std::vector<std::string> words = cmake_words(text);
  for (auto call = words.begin(); words.end() - call > 3; ++call) {
    if (!equal_ignoring_case(call[0], "add_property_test") || call[1] != "(" || call[2] != target) continue;
    const auto end = std::find(call, words.end(), ")");
    const auto option = std::find(call, end, "EXAMPLES");
    return end - option > 1 ? option[1] : "regressions";
  }
  return std::nullopt;
}

}  // namespace

std::optional<BuildTree> enclosing_build_tree(const std::string& directory) {
  constexpr std::string_view key = "CMAKE_HOME_DIRECTORY:INTERNAL=";
  for (std::string folder = directory; folder.size() > 1; folder = parent_of(folder)) {
    if (!is_build_tree(folder)) continue;
    const std::string cache = read_file(folder + "/CMakeCache.txt", max_source_file_bytes);
    for (const std::string_view line : lines_of(cache)) {
      if (line.starts_with(key)) return BuildTree{folder, std::string(line.substr(key.size()))};
    }
  }
  return std::nullopt;
}

std::vector<std::string> listed_binaries(const std::vector<std::string>& tops) {
  std::vector<std::string> folders;
  for (const std::string& top : tops) collect_folders(top, build_tree_depth, folders);
  std::vector<std::string> binaries;
  for (const std::string& folder : folders) {
    if (!is_build_tree(folder)) continue;
    for (const std::string& name : names_in_folder(folder)) {
      if (!name.starts_with("coppice-tests") || !name.ends_with(".txt")) continue;
      const std::string list = read_file(concat(folder, '/', name), max_source_file_bytes);
      for (const std::string_view line : lines_of(list)) {
        if (std::find(binaries.begin(), binaries.end(), line) == binaries.end()) binaries.emplace_back(line);
      }
    }
  }
  return binaries;
}

std::optional<TestBinary> find_test_binary(const std::vector<std::string>& folders,
                                           const std::string& target) {
  std::vector<std::string> paths = listed_binaries(folders);
  std::stable_partition(paths.begin(), paths.end(),
                        [&](const std::string& path) { return name_of(path) == target; });
  for (const std::string& path : paths) {
    if (!path_exists(path)) continue;
    try {
      TestBinary binary = TestBinary::load(path);
      if (binary.target() == target) return binary;
    } catch (const Error&) {
      continue;  // A broken binary of another target need not stand in the way.
    }
  }
  return std::nullopt;
}

std::optional<std::string> find_examples_root(const std::string& top, const std::string& target) {
  std::vector<std::string> folders;
  collect_folders(top, source_tree_depth, folders);
  std::optional<std::string> root;
  for (const std::string& folder : folders) {
    const std::string list = folder + "/CMakeLists.txt";
    if (!path_exists(list)) continue;
    std::optional<std::string> examples = declared_examples(read_file(list, max_source_file_bytes), target);
    if (!examples) continue;
    for (const std::string_view here : {"${CMAKE_CURRENT_SOURCE_DIR}", "${CMAKE_CURRENT_LIST_DIR}"}) {
      if (examples->starts_with(here)) examples->replace(0, here.size(), ".");
    }
    if (root || examples->find('$') != std::string::npos) return std::nullopt;
    root = absolute_path(std::filesystem::path(folder) / *examples);
  }
  return root;
}

}  // namespace coppice::detail
