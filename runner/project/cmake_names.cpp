#include "runner/project/cmake_names.hpp"

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "base/text.hpp"
#include "runner/project/source_tree.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

constexpr int max_variable_depth = 4;

std::string in_lower_case(std::string word) {
  for (char& letter : word) letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return word;
}

}  // namespace

void CmakeNames::add_script(const std::string& path, std::string_view text) {
  const std::vector<std::string> words = cmake_words(text);
  for (auto word = words.begin(); words.end() - word > 2; ++word) {
    if (word[1] != "(" || word[2] == ")") continue;
    const CmakeCall call{parent_of(path), {word + 2, std::find(word + 2, words.end(), ")")}};
    for (const std::string& argument : call.arguments) add_source(argument);
    calls_.emplace(in_lower_case(*word), call);
  }
}

void CmakeNames::add_source(const std::string& path) { words_.insert(std::filesystem::path(path).stem()); }

std::vector<CmakeCall> CmakeNames::calls_of(const std::string& command) const {
  std::vector<CmakeCall> found;
  for (auto [call, end] = calls_.equal_range(command); call != end; ++call) found.push_back(call->second);
  return found;
}

bool CmakeNames::may_give(std::string_view word, std::string_view name, int depth) const {
  const std::size_t start = word.find("${");
  const std::size_t end = word.find('}', start);
  if (end == std::string_view::npos) return word == name;
  if (!name.starts_with(word.substr(0, start))) return false;
  name.remove_prefix(start);
  const std::string variable(word.substr(start + 2, end - start - 2));
  for (std::size_t length = 0; length <= name.size(); ++length) {
    if (may_give(word.substr(end + 1), name.substr(length), depth) &&
        may_hold(variable, name.substr(0, length), depth))
      return true;
  }
  return false;
}

bool CmakeNames::may_hold(const std::string& variable, std::string_view name, int depth) const {
  // It may not be set, or count through a range.
  if (name.find_first_not_of("0123456789") == std::string_view::npos) return true;
  bool is_computed = depth == max_variable_depth;
  const std::vector<std::string> values = values_of(variable, is_computed);
  if ((is_computed || values.empty()) && mentions(name)) return true;
  return depth < max_variable_depth && std::ranges::any_of(values, [&](const std::string& value) {
           return may_give(value, name, depth + 1);
         });
}

std::vector<std::string> CmakeNames::values_of(const std::string& variable, bool& is_computed) const {
  std::vector<std::string> values;
  for (const auto& [command, call] : calls_) {
    const std::vector<std::string>& words = call.arguments;
    if (command == "project" && variable.ends_with("PROJECT_NAME")) values.push_back(words[0]);
    const auto place = std::ranges::find(words, variable);
    if (place == words.end()) continue;
    if (command == "function" || command == "macro") {
      const auto index = static_cast<std::size_t>(place - words.begin());
      for (const CmakeCall& use : calls_of(in_lower_case(words[0]))) {
        if (index > 0 && index <= use.arguments.size()) values.push_back(use.arguments[index - 1]);
      }
    } else if (command == "set" || command == "foreach" || (command == "list" && words[0] == "APPEND")) {
      const bool names_lists = std::ranges::count(words, "LISTS") > 0;
      for (auto word = place + 1; word != words.end(); ++word) {
        values.push_back(names_lists ? concat("${", *word, '}') : *word);
        is_computed = is_computed || word->find(';') != std::string::npos;
      }
    } else {
      is_computed = is_computed || command == "string" || command == "list" || command == "file" ||
                    command == "get_filename_component" || command == "cmake_path";
    }
  }
  return values;
}

}  // namespace coppice::detail
