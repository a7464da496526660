#include "runner/project/declarations.hpp"

#include <algorithm>
#include <cctype>
#include <set>

#include <array>
#include <filesystem>
#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "corpus/repository.hpp"
#include "harness/raw_input.hpp"
#include "runner/project/cmake_names.hpp"
#include "runner/project/source_tree.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

using Words = std::vector<std::string>;

Words files_under(const std::string& top) {
  Words folders;
  collect_folders(top, source_tree_depth, folders);
  Words files;
  for (const std::string& folder : folders) {
    if (is_build_tree(folder) && !path_exists(folder + "/CMakeLists.txt")) continue;
    try {
      for (const std::string& name : names_in_folder(folder)) {
        const std::string path = concat(folder, '/', name);
        if (is_source_file(path) || name == "CMakeLists.txt" || name.ends_with(".cmake"))
          files.push_back(path);
      }
    } catch (const Error&) {
      continue;  // The build could not read it either.
    }
  }
  return files;
}

std::string text_of(const std::string& path) {
  try {
    return read_file(path, max_source_file_bytes);
  } catch (const Error&) {
    return {};  // Likewise.
  }
}

CmakeNames read_cmake(const Words& files) {
  CmakeNames names;
  for (const std::string& file : files)
    is_source_file(file) ? names.add_source(file) : names.add_script(file, text_of(file));
  return names;
}

bool is_in_name(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Names and single marks, without comments.
std::vector<std::string_view> cpp_words(std::string_view text) {
  std::vector<std::string_view> words;
  while (!(text = trimmed(text)).empty()) {
    std::size_t length = 1;
    if (text.starts_with("//") || text.starts_with("/*")) {
      const std::string_view closing = text[1] == '/' ? "\n" : "*/";
      length = std::min(text.find(closing, 2), text.size()) + closing.size();
    } else if (text.front() == '"') {
      while (length < text.size() && text[length] != '"' && text[length] != '\n')
        length += text[length] == '\\' ? 2 : 1;
      ++length;
    } else {
      while (is_in_name(text.front()) && length < text.size() && is_in_name(text[length])) ++length;
      words.push_back(text.substr(0, length));
    }
    text.remove_prefix(std::min(length, text.size()));
  }
  return words;
}

// COPPICE_PROPERTY and its kin, or a macro of the user's own that may expand to one.
bool may_declare(std::string_view macro) {
  const auto has = [&](std::string_view part) { return macro.find(part) != std::string_view::npos; };
  return is_in_name(macro.front()) &&
         std::ranges::none_of(macro, [](char letter) { return letter >= 'a'; }) &&
         (has("PROPERTY") ||
          std::ranges::none_of(std::array{"COPPICE", "CHECK", "ASSERT", "EXPECT", "REQUIRE", "TEST"}, has));
}

// As the first or the second argument.
bool declares(std::string_view text, std::string_view name) {
  if (name == harness_property && text.find("LLVMFuzzerTestOneInput") != std::string_view::npos) return true;
  if (text.find(name) == std::string_view::npos) return false;
  const std::vector<std::string_view> words = cpp_words(text);
  for (std::size_t i = 2; i < words.size(); ++i) {
    if (words[i] != name) continue;
    const std::size_t opening = words[i - 1] == "," && i >= 4 ? i - 3 : i - 1;
    if (words[opening] == "(" && may_declare(words[opening - 1])) return true;
  }
  return false;
}

}  // namespace

bool declares_target(const std::string& top, const std::string& target) {
  const CmakeNames names = read_cmake(files_under(top));
  const std::vector<CmakeCall> tests = names.calls_of("add_property_test");
  if (tests.empty()) return names.mentions(target);  // A module from elsewhere makes the call.
  return std::ranges::any_of(
      tests, [&](const CmakeCall& call) { return names.may_give(call.arguments[0], target); });
}

bool declares_property(const std::string& top, const std::vector<std::string>& homes,
                       const std::string& target, const std::string& property) {
  const Words files = files_under(top);
  const CmakeNames names = read_cmake(files);
  std::set<std::string> own;
  std::set<std::string> others;
  for (const CmakeCall& call : names.calls_of("add_property_test")) {
    std::set<std::string>& sources = names.may_give(call.arguments[0], target) ? own : others;
    for (const std::string& word : call.arguments)
      sources.insert(absolute_path(std::filesystem::path(call.folder) / word));
  }
  const auto may_be_own = [&](const std::string& file) {
    const auto holds_it = [&](const std::string& home) { return is_within(file, home); };
    return own.contains(file) || (!others.contains(file) && std::ranges::any_of(homes, holds_it));
  };
  // A typed property ends in its type, and one in a suite starts with that.
  const std::string first = property.substr(0, property.find('.'));
  const std::string last = property.substr(property.rfind('.') + 1);
  return std::ranges::any_of(files, [&](const std::string& file) {
    if (!is_source_file(file) || !may_be_own(absolute_path(file))) return false;
    const std::string text = text_of(file);
    return declares(text, first) || (last != first && declares(text, last));
  });
}

}  // namespace coppice::detail
