#include "runner/project/source_tree.hpp"

#include <algorithm>
#include <filesystem>

#include "base/text.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {

bool is_build_tree(const std::string& folder) { return path_exists(folder + "/CMakeCache.txt"); }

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

}  // namespace coppice::detail
