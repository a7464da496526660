// Git finds the files that may hold a name, and their tokens tell where.
#include "runner/source/uses.hpp"

#include <algorithm>
#include <sstream>

#include "base/text.hpp"
#include "runner/source/parsed_source.hpp"

namespace coppice::detail {
namespace {

// All are guesses. Beyond them, each use would get too little of the search.
constexpr std::size_t max_changed_names = 64;
constexpr std::size_t max_using_files = 200;
constexpr std::size_t max_uses_of_a_name = 200;

// For the path in an #include, the name of its file.
std::string_view name_in(const Token& token) {
  if (token.text.size() < 2 || !token.text.starts_with('"')) return token.text;
  const std::string_view path = token.text.substr(1, token.text.size() - 2);
  return path.find('.') == path.npos ? token.text : path.substr(path.rfind('/') + 1);
}

class UseFinder {
 public:
  UseFinder(const Repository& repository, ChangedLines known)
      : repository_(repository), uses_(std::move(known)) {}

  // Returns the names that are defined through these.
  std::vector<ChangedName> add_uses(const std::vector<ChangedName>& names) {
    std::vector<ChangedName> fresh;
    for (const ChangedName& name : names) {
      if (counts_.size() < max_changed_names && counts_.try_emplace(name.name, 0).second)
        fresh.push_back(name);
    }
    std::vector<ChangedName> dependent;
    for (const std::string& path : files_that_may_use(fresh)) {
      std::set<std::string_view> visible;
      for (const ChangedName& name : fresh) {
        if (!name.is_private || name.file == path) visible.insert(name.name);
      }
      if (const std::unique_ptr<ParsedSource> source = ParsedSource::read(path)) {
        for (const Definition& definition : source->definitions)
          read(definition, *source, path, visible, dependent);
      }
    }
    return dependent;
  }

  ChangedLines take_uses() { return std::move(uses_); }

 private:
  std::set<std::string> files_that_may_use(const std::vector<ChangedName>& names) const {
    std::set<std::string> paths;
    std::vector<std::string> patterns;
    for (const ChangedName& name : names) {
      if (!name.file.empty()) paths.insert(name.file);
      if (!name.is_private) patterns.insert(patterns.end(), {"-e", name.name});
    }
    if (patterns.empty()) return paths;
    patterns.insert(patterns.begin(), {"grep", "--no-color", "--full-name", "-z", "-I", "-l", "-w", "-F"});
    std::istringstream found(repository_.git(patterns).output);
    for (std::string name; paths.size() < max_using_files && std::getline(found, name, '\0');) {
      if (is_source_file(name)) paths.insert(concat(repository_.work_dir(), '/', name));
    }
    return paths;
  }

  void read(const Definition& definition, const ParsedSource& source, const std::string& path,
            const std::set<std::string_view>& names, std::vector<ChangedName>& dependent) {
    std::set<int> lines;
    for (const Token& token : definition.tokens_and_directives()) {
      const bool is_own_name = definition.folded_name != nullptr && definition.folded_name->at == token.at;
      if (is_own_name || !names.contains(name_in(token))) continue;
      lines.insert(token.at.line);
      if (definition.is_function() && ++counts_[std::string(name_in(token))] <= max_uses_of_a_name)
        uses_[path].push_back({token.at.line, token.at.line});
    }
    if (lines.empty()) return;
    // The code under a function's #if may be gone, as after a deletion.
    const auto uses_name = [&](const std::vector<Token>& directive) {
      return lines.contains(directive[0].at.line);
    };
    if (definition.is_function() && std::ranges::any_of(definition.directives, uses_name))
      uses_[path].push_back({definition.first_line(), definition.last_line()});
    if (definition.endif_line != 0) {
      uses_[path].push_back({definition.first_line(), definition.endif_line});
      std::ranges::move(names_under(definition, source.definitions, path), std::back_inserter(dependent));
    }
    for (const Token& name : definition.names_changed_by([&](int line) { return lines.contains(line); }))
      dependent.push_back({std::string(name.text), path, is_private_to_file(definition, path)});
  }

  const Repository& repository_;
  std::map<std::string, std::size_t> counts_;  // Of the uses of each name that was looked for.
  ChangedLines uses_;
};

}  // namespace

ChangedLines uses_of(const Edits& edits, const Repository& repository) {
  UseFinder finder(repository, edits.conditional);
  for (std::vector<ChangedName> names = edits.names; !names.empty();) names = finder.add_uses(names);
  return finder.take_uses();
}

}  // namespace coppice::detail
