// Definitions are matched whole, whichever file they were in. A function that has no match is compared with
// its namesake, statement by statement.
#include "runner/source/edits.hpp"

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <unordered_set>

#include "runner/source/outcomes.hpp"
#include "runner/source/parsed_source.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_compared_pairs = std::size_t{16} << 20;

std::size_t hash_of_tokens(Tokens tokens, std::string_view name = {}) {
  constexpr std::hash<std::string_view> hash_text;
  std::size_t hash = hash_text(name);
  for (const Token& token : tokens) hash = (hash ^ hash_text(token.text)) * 0x9e3779b97f4a7c15 + (hash >> 32);
  return hash;
}

std::string plain_name(const Definition& definition) {
  return definition.name.substr(0, definition.name.find('('));
}

// One file has many an #endif, and it matters where each stands.
std::size_t hash_of(const Definition& definition) {
  return hash_of_tokens(definition.tokens_and_directives(), definition.owner + plain_name(definition));
}

// A part of a list or of a function, which means something only where it is included.
bool is_fragment(const Definition& definition, const std::string& path) {
  return !definition.is_directive() && !definition.is_function() &&
         (!definition.tokens.back().is_any({";", "{", ":"}) || path.ends_with(".inc") ||
          path.ends_with(".def"));
}

// What names a deleted macro, overload or override still compiles, but means something else. Empty for
// others.
std::string_view name_that_outlives(const Definition& definition) {
  std::string_view name = definition.name;
  if (definition.is_directive()) return name;
  const std::size_t end = name.find_first_of("(<");
  if (end == name.npos && std::ranges::count(definition.tokens, "override", &Token::text) == 0) return {};
  name = name.substr(0, end);
  name.remove_prefix(name.rfind(':') + 1);
  return name == "operator" || looks_like_macro(name) ? std::string_view() : name;  // Such as TEST.
}

struct Statement {
  std::size_t hash;
  LineRange lines;

  bool operator==(const Statement& other) const { return hash == other.hash; }
};

std::vector<Statement> statements_of(const Definition& function) {
  const std::vector<Token> all = function.tokens_and_directives();
  const Tokens tokens = all;
  std::vector<Statement> statements;
  for (std::size_t first = 0, last = 0; last < tokens.size(); ++last) {
    if (!tokens[last].is_any({";", "{", "}"}) && last + 1 < tokens.size()) continue;
    statements.push_back({hash_of_tokens(tokens.subspan(first, last + 1 - first)),
                          {tokens[first].at.line, tokens[last].at.line}});
    first = last + 1;
  }
  return statements;
}

// For each of `after`, its place in `before` on a longest common subsequence.
std::vector<std::optional<std::size_t>> align(const std::vector<Statement>& before,
                                              const std::vector<Statement>& after) {
  std::vector<std::optional<std::size_t>> places(after.size());
  std::size_t start = 0;
  for (; start < std::min(before.size(), after.size()) && before[start] == after[start]; ++start)
    places[start] = start;
  std::size_t rows = before.size() - start;
  std::size_t columns = after.size() - start;
  for (; rows > 0 && columns > 0 && before[start + rows - 1] == after[start + columns - 1]; --rows, --columns)
    places[start + columns - 1] = start + rows - 1;
  if (rows * columns > max_compared_pairs) return places;

  std::vector<std::uint16_t> table((rows + 1) * (columns + 1));
  const auto length = [&](std::size_t row, std::size_t column) -> auto& {
    return table[row * (columns + 1) + column];
  };
  const auto match = [&](std::size_t row, std::size_t column) {
    return before[start + row] == after[start + column];
  };
  for (std::size_t row = rows; row-- > 0;) {
    for (std::size_t column = columns; column-- > 0;) {
      length(row, column) = match(row, column) ? length(row + 1, column + 1) + 1
                                               : std::max(length(row + 1, column), length(row, column + 1));
    }
  }
  for (std::size_t row = 0, column = 0; row < rows && column < columns;) {
    if (match(row, column)) {
      places[start + column++] = start + row++;
    } else {
      ++(length(row + 1, column) >= length(row, column + 1) ? row : column);
    }
  }
  return places;
}

// The definitions of the base that nothing has matched yet.
class BaseDefinitions {
 public:
  explicit BaseDefinitions(const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      const ParsedSource& source = sources_.emplace_back(text);
      for (const Definition& definition : source.definitions) {
        unmatched_.emplace(hash_of(definition), &definition);
        names_.insert(definition.name);
        if (const std::vector<Token> names = definition.defined_names(); names.size() > 1) {
          for (const Token& name : names) names_.emplace(name.text);
        }
      }
      for (BranchOutcome& outcome : outcomes_in(source.definitions))
        outcomes_.insert(std::move(outcome.name));
    }
  }

  bool take_match(const Definition& definition) {
    const auto match = unmatched_.find(hash_of(definition));
    if (match == unmatched_.end()) return false;
    unmatched_.erase(match);
    return true;
  }

  // Of the function that is most like this one, if any has its name.
  std::vector<Statement> statements_of_namesake(const Definition& function,
                                                const std::vector<Statement>& statements) const {
    std::vector<Statement> best;
    std::ptrdiff_t most = -1;
    const std::string name = plain_name(function);
    for (const auto& [hash, definition] : unmatched_) {
      if (!definition->is_function() || !definition->name.starts_with(name) ||
          plain_name(*definition) != name)
        continue;
      std::vector<Statement> other = statements_of(*definition);
      const std::ptrdiff_t shared = std::ranges::count_if(
          align(other, statements), [](const auto& place) { return place.has_value(); });
      if (shared > std::exchange(most, std::max(most, shared))) best = std::move(other);
    }
    return best;
  }

  // Of those that none of the `changed` definitions has replaced.
  std::set<std::string> deleted_names(std::multiset<std::string> changed) const {
    std::set<std::string> names;
    for (const auto& [hash, definition] : unmatched_) {
      const std::string name = plain_name(*definition);
      if (const auto successor = changed.find(name); successor != changed.end()) {
        changed.erase(successor);
      } else if (const std::string_view used = name_that_outlives(*definition); !used.empty()) {
        names.emplace(used);
      }
    }
    return names;
  }

  bool defines(const Definition& definition) const {
    const std::vector<Token> names = definition.defined_names();
    const auto is_known = [&](const Token& name) { return names_.contains(std::string(name.text)); };
    return names_.contains(definition.name) || (names.size() > 1 && std::ranges::any_of(names, is_known));
  }
  bool has_outcome(const std::string& name) const { return outcomes_.contains(name); }

 private:
  std::deque<ParsedSource> sources_;
  std::unordered_multimap<std::size_t, const Definition*> unmatched_;
  std::unordered_set<std::string> names_;
  std::unordered_set<std::string> outcomes_;
};

class FileEdits {
 public:
  FileEdits(std::string path, const std::vector<LineRange>& differing, std::unique_ptr<ParsedSource> source,
            BaseDefinitions& base)
      : path_(std::move(path)), differing_(differing), source_(std::move(source)) {
    for (const Definition& definition : source_->definitions) {
      if (!base.take_match(definition)) changed_.push_back(&definition);
    }
  }

  // Once every file has taken its matches.
  void add_to(Edits& edits, const BaseDefinitions& base) {
    for (const Definition* definition : changed_) {
      if (definition->is_function()) {
        mark_statements(*definition, base);
      } else {
        mark({definition->first_line(), definition->last_line()});
      }
      if (definition->endif_line != 0) {
        edits.conditional[path_].push_back({definition->first_line(), definition->endif_line});
        std::ranges::move(names_under(*definition, source_->definitions, path_),
                          std::back_inserter(edits.names));
      }
      if (is_fragment(*definition, path_)) edits.names.push_back({name_of(path_), path_, false});
      // What uses a new name is new itself. A macro may also take the place of a default.
      if (!base.defines(*definition) && !definition->is_directive()) continue;
      for (const Token& name : definition->names_changed_by([&](int line) { return lines_.contains(line); }))
        edits.names.push_back({std::string(name.text), path_, is_private_to_file(*definition, path_)});
    }
    if (lines_.empty()) return;
    std::vector<LineRange>& ranges = edits.lines[path_];
    for (const int line : lines_) {
      if (ranges.empty() || ranges.back().last + 1 < line) ranges.push_back({line, line});
      ranges.back().last = line;
    }
    for (const Definition& definition : source_->definitions) {
      const LineRange whole{definition.first_line(), definition.last_line()};
      if (definition.is_function() && has_mark(whole)) edits.functions[path_].push_back(whole);
    }
    for (BranchOutcome& outcome : outcomes_in(source_->definitions)) {
      if (!base.has_outcome(outcome.name) && has_mark({outcome.line, outcome.code.begin.line}))
        edits.new_outcomes[path_].insert(std::move(outcome.name));
    }
  }

  void add_changed_names(std::multiset<std::string>& names) const {
    for (const Definition* definition : changed_) names.insert(plain_name(*definition));
  }

 private:
  bool has_mark(LineRange range) const {
    const auto line = lines_.lower_bound(range.first);
    return line != lines_.end() && *line <= range.last;
  }

  // Git knows which lines of a long statement differ, but of two that were swapped it may name the other.
  void mark(LineRange statement) {
    bool git_knows = false;
    for (auto range = std::ranges::lower_bound(differing_, statement.first, {}, &LineRange::last);
         range != differing_.end() && range->first <= statement.last; ++range, git_knows = true) {
      for (int line = std::max(range->first, statement.first); line <= std::min(range->last, statement.last);)
        lines_.insert(line++);
    }
    for (int line = statement.first; !git_knows && line <= statement.last; ++line) lines_.insert(line);
  }

  // A deletion counts as a change of the lines on both sides of it.
  void mark_statements(const Definition& function, const BaseDefinitions& base) {
    const std::vector<Statement> statements = statements_of(function);
    const auto places = align(base.statements_of_namesake(function, statements), statements);
    for (std::size_t index = 0; index < statements.size(); ++index) {
      if (!places[index]) {
        mark(statements[index].lines);
      } else if (index > 0 && places[index - 1] && *places[index - 1] + 1 != *places[index]) {
        lines_.insert({statements[index - 1].lines.last, statements[index].lines.first});
      }
    }
  }

  std::string path_;
  const std::vector<LineRange>& differing_;
  std::unique_ptr<ParsedSource> source_;
  std::vector<const Definition*> changed_;
  std::set<int> lines_;
};

}  // namespace

bool is_private_to_file(const Definition& definition, const std::string& path) {
  const auto ends_path = [&](const char* ending) { return path.ends_with(ending); };
  const auto hides = [](const Token& token) {
    return token.is_any({"#", "static", "constexpr", "enum", "typedef", "using"});
  };
  return std::ranges::any_of(std::initializer_list<const char*>{".c", ".cc", ".cpp", ".cxx"}, ends_path) &&
         std::ranges::any_of(definition.tokens, hides);
}

std::vector<ChangedName> names_under(const Definition& condition, const std::vector<Definition>& definitions,
                                     const std::string& path) {
  std::vector<ChangedName> names;
  for (const Definition& definition : definitions) {
    if (definition.first_line() < condition.first_line() || definition.first_line() > condition.endif_line)
      continue;
    for (const Token& name : definition.defined_names())
      names.push_back({std::string(name.text), path, is_private_to_file(definition, path)});
  }
  return names;
}

Edits find_edits(const ChangedLines& differing, const std::vector<std::string>& base_sources) {
  Edits edits;
  BaseDefinitions base(base_sources);
  std::vector<FileEdits> files;
  for (const auto& [path, ranges] : differing) {
    if (std::unique_ptr<ParsedSource> source = is_source_file(path) ? ParsedSource::read(path) : nullptr) {
      files.emplace_back(path, ranges, std::move(source), base);
    } else {
      edits.lines[path] = ranges;
    }
  }
  std::multiset<std::string> changed;
  for (FileEdits& file : files) {
    file.add_to(edits, base);
    file.add_changed_names(changed);
  }
  for (const std::string& name : base.deleted_names(std::move(changed)))
    edits.names.push_back({name, "", false});
  return edits;
}

}  // namespace coppice::detail
