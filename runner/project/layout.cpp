// Looks through build trees and CMakeLists.txt files.
#include "runner/project/layout.hpp"

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "runner/project/system.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_cmake_file_bytes = std::size_t{64} << 20;
constexpr int build_tree_depth = 3;  // As deep as out/build/<preset>.
constexpr int source_tree_depth = 16;

bool is_build_tree(const std::string& folder) { return path_exists(folder + "/CMakeCache.txt"); }

// `top` and the folders under it, without hidden ones, links and the insides of build trees.
void collect_folders(const std::string& top, int depth, std::vector<std::string>& folders) {
  folders.push_back(top);
  if (depth == 0 || (is_build_tree(top) && !path_exists(top + "/CMakeLists.txt"))) return;
  std::error_code unreadable;
  for (std::filesystem::directory_iterator child(top, unreadable), end; child != end;
       child.increment(unreadable)) {
    if (child->is_directory(unreadable) && !child->is_symlink(unreadable) &&
        !name_of(child->path()).starts_with('.')) {
      collect_folders(child->path(), depth - 1, folders);
    }
  }
}

// The words of a CMake file, without comments and quotes. Each parenthesis is a word.
std::vector<std::string> cmake_words(std::string_view text) {
  std::vector<std::string> words;
  const auto skip_past = [&](std::string_view closing, std::size_t from) {
    const std::size_t end = std::min(text.find(closing, from), text.size());
    const std::string_view inside = text.substr(from, end - from);
    text.remove_prefix(std::min(end + closing.size(), text.size()));
    return inside;
  };
  while (!(text = trimmed(text)).empty()) {
    if (text.front() == '#') {
      skip_past(text.starts_with("#[[") ? "]]" : "\n", 1);
    } else if (text.front() == '"') {
      std::size_t end = 1;
      while (end < text.size() && text[end] != '"') end += text[end] == '\\' ? 2 : 1;
      words.emplace_back(text.substr(1, end - 1));
      text.remove_prefix(std::min(end + 1, text.size()));
    } else {
      const std::size_t length = std::clamp<std::size_t>(text.find_first_of(" \t\r\n()#\""), 1, text.size());
      words.emplace_back(text.substr(0, length));
      text.remove_prefix(length);
    }
  }
  return words;
}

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
    const std::string cache = read_file(folder + "/CMakeCache.txt", max_cmake_file_bytes);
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
      const std::string list = read_file(concat(folder, '/', name), max_cmake_file_bytes);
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
    std::optional<std::string> examples = declared_examples(read_file(list, max_cmake_file_bytes), target);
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
