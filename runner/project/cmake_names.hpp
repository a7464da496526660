// Which names a word of a project's CMake files could stand for, under any options. It ignores scopes and
// conditions, so it errs towards more.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace coppice::detail {

struct CmakeCall {
  std::string folder;                  // Of its file.
  std::vector<std::string> arguments;  // At least one.
};

class CmakeNames {
 public:
  void add_script(const std::string& path, std::string_view text);
  void add_source(const std::string& path);

  std::vector<CmakeCall> calls_of(const std::string& command) const;  // In lower case.
  bool may_give(std::string_view word, std::string_view name, int depth = 0) const;
  bool mentions(std::string_view name) const { return words_.contains(name); }

 private:
  bool may_hold(const std::string& variable, std::string_view name, int depth) const;
  std::vector<std::string> values_of(const std::string& variable, bool& is_computed) const;

  std::multimap<std::string, CmakeCall> calls_;
  std::set<std::string, std::less<>> words_;  // And the names of files, without folder and extension.
};

}  // namespace coppice::detail
