#include "runner/source/outcomes.hpp"

#include <algorithm>
#include <map>

#include "base/failure_id.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_spelled_bytes = 100;
constexpr int max_statement_depth = 500;

std::string short_spelling(Tokens tokens) {
  const std::string text = spelled(tokens);
  if (text.size() <= max_spelled_bytes) return printable(text);
  return concat(printable(text.substr(0, max_spelled_bytes)), "...", content_hash(text).substr(0, 6));
}

class OutcomeReader {
 public:
  void read(const Definition& function) {
    function_ = printable(function.name);
    tokens_ = function.body;
    for (next_ = 0; next_ < tokens_.size();) read_block();
  }

  // The count is part of a repeated condition's name, so that one more of them cannot take another's.
  std::vector<BranchOutcome> take_outcomes() {
    for (std::size_t index = 0; index < outcomes_.size(); ++index) {
      const Branch& branch = outcome_branches_[index];
      const auto& [text, count] = *branch.repeats;
      outcomes_[index].name = concat(text, outcomes_[index].name,
                                     count > 1 ? concat(" (", branch.ordinal, " of ", count, ')') : "");
    }
    return std::move(outcomes_);
  }

 private:
  struct Branch {
    const std::pair<const std::string, int>* repeats;
    int ordinal;
    int line;
  };

  struct Ending {
    bool jumps = false;
    std::optional<Branch> guard{};  // An `if` that jumps away and has no `else`.
  };

  const Token& peek(std::size_t ahead = 0) const {
    static constexpr Token end{"}", {}};
    return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead] : end;
  }
  Position here() const { return tokens_[std::min(next_, tokens_.size() - 1)].at; }
  Position after_last() const { return {tokens_[next_ - 1].at.line, tokens_[next_ - 1].at.column + 1}; }

  Branch branch_named(const std::string& text, int line) {
    auto& repeats = *repeats_.try_emplace(concat(function_, ": ", text), 0).first;
    return {&repeats, ++repeats.second, line};
  }

  void open(const Branch& branch, const char* suffix, Position begin) {
    outcomes_.push_back({suffix, branch.line, {begin, begin}, open_});
    outcome_branches_.push_back(branch);
    open_ = outcomes_.size() - 1;
  }

  void close_to(std::optional<std::size_t> parent, Position end) {
    for (; open_ != parent; open_ = outcomes_[*open_].parent) outcomes_[*open_].code.end = end;
  }

  // A keyword and its parentheses.
  std::string read_condition() {
    const std::size_t first = next_++;
    if (peek().text == "constexpr") ++next_;
    if (peek().text == "(") read_parentheses();
    return short_spelling(tokens_.subspan(first, next_ - first));
  }

  Branch read_branch() {
    const int line = here().line;
    return branch_named(read_condition(), line);
  }

  void read_parentheses() {
    for (const std::size_t end = after_brackets(tokens_, next_); next_ < end;) {
      if (peek().text == "{") {
        read_statement();
      } else {
        ++next_;
      }
    }
  }

  // The braces are left out, since compilers put code there that other paths share.
  bool read_arm(const Branch& branch, const char* suffix) {
    const std::optional<std::size_t> parent = open_;
    const bool is_block = peek().text == "{";
    open(branch, suffix, is_block ? Position{here().line, here().column + 1} : here());
    const bool jumps = read_statement().jumps;
    close_to(parent, is_block ? tokens_[next_ - 1].at : after_last());
    return jumps;
  }

  Ending read_if() {
    const Branch branch = read_branch();
    const bool jumps = read_arm(branch, " is true");
    if (peek().text != "else") return {false, jumps ? std::optional(branch) : std::nullopt};
    ++next_;
    return {read_arm(branch, " is false") && jumps};
  }

  bool is_at_case() const {
    return peek().text == "case" || (peek().text == "default" && peek(1).text == ":");
  }

  // Labels in a row are one outcome.
  void open_case() {
    const Position begin = here();
    const std::size_t first = next_;
    while (is_at_case()) {
      while (!peek().is_any({":", "}", ";"})) ++next_;
      if (peek().text == ":") ++next_;
    }
    const std::size_t end = next_ - (tokens_[next_ - 1].text == ":" ? 1 : 0);
    open(branch_named(concat(switch_, ' ', short_spelling(tokens_.subspan(first, end - first))), begin.line),
         "", begin);
  }

  // Returns whether its last statement jumps away.
  bool read_block() {
    const std::optional<std::size_t> parent = open_;
    std::optional<std::size_t> section = parent;  // The case, in the block of a switch.
    bool jumps = false;
    for (++next_; peek().text != "}";) {
      if (is_at_case()) {
        close_to(parent, here());
        open_case();
        section = open_;
      } else if (peek().is_word() && peek(1).text == ":") {
        close_to(section, here());
        next_ += 2;
      } else {
        const Ending ending = read_statement();
        jumps = ending.jumps;
        if (ending.guard) open(*ending.guard, " is false", after_last());
      }
    }
    close_to(parent, here());
    next_ = std::min(next_ + 1, tokens_.size());
    return jumps;
  }

  // It may lack its semicolon, as a macro's call or an initialiser does.
  void read_expression() {
    while (peek().text != "}") {
      if (peek().text == "(") {
        read_parentheses();
      } else if (peek().text == "{") {
        read_statement();
        if (peek().is_word()) return;
      } else if (tokens_[next_++].text == ";") {
        return;
      }
      if (peek().is_any({"if", "else", "for", "while", "do", "switch", "case", "return"})) return;
    }
  }

  Ending read_statement() {
    if (depth_ == max_statement_depth) {
      next_ = tokens_.size();
      return {};
    }
    ++depth_;
    const Ending ending = read_nested_statement();
    --depth_;
    return ending;
  }

  Ending read_nested_statement() {
    while (peek().text == "[" && peek(1).text == "[") next_ = after_brackets(tokens_, next_);
    const Token& first = peek();
    if (first.text == "{") return {read_block()};
    if (first.text == "if") return read_if();
    if (first.is_any({"for", "while", "catch"})) {
      read_arm(read_branch(), " runs");
    } else if (first.text == "switch") {
      std::string outer = std::exchange(switch_, read_condition());
      read_statement();
      switch_ = std::move(outer);
    } else if (first.is_any({"do", "try"})) {
      ++next_;
      read_statement();
      if (first.text == "do" && peek().text == "while") read_expression();
    } else {
      read_expression();
    }
    return {first.is_any({"return", "co_return", "break", "continue", "goto", "throw"})};
  }

  std::string function_;
  Tokens tokens_;
  std::size_t next_ = 0;
  int depth_ = 0;
  std::string switch_;
  std::optional<std::size_t> open_;
  std::vector<BranchOutcome> outcomes_;  // Their names are only the suffixes, until they are taken.
  std::vector<Branch> outcome_branches_;
  std::map<std::string, int> repeats_;
};

}  // namespace

std::vector<BranchOutcome> outcomes_in(const std::vector<Definition>& definitions) {
  OutcomeReader reader;
  for (const Definition& definition : definitions) {
    if (definition.is_function()) reader.read(definition);
  }
  return reader.take_outcomes();
}

std::optional<std::size_t> outcome_at(const std::vector<BranchOutcome>& outcomes, Position position) {
  const auto after = std::ranges::upper_bound(
      outcomes, position, {}, [](const BranchOutcome& outcome) { return outcome.code.begin; });
  if (after == outcomes.begin()) return std::nullopt;
  std::optional index = static_cast<std::size_t>(after - outcomes.begin()) - 1;
  while (index && !outcomes[*index].code.holds(position)) index = outcomes[*index].parent;
  return index;
}

}  // namespace coppice::detail
