// Reads a grammar of RFC 5234 and RFC 7405, as an RFC prints it.
#include <map>

#include "base/text.hpp"
#include "grammar/scanner.hpp"

namespace coppice::detail {
namespace {

// What the core rules mean, for a grammar that does not define them itself.
constexpr std::string_view core_rules = R"(
  alpha = %d65-90 / %d97-122
  bit = %d48-49
  char = %d1-127
  cr = %d13
  crlf = %d13.10
  ctl = %d0-31 / %d127
  digit = %d48-57
  dquote = %d34
  hexdig = %d48-57 / %d65-70 / %d97-102
  htab = %d9
  lf = %d10
  lwsp = *([%d13.10] (%d32 / %d9))
  octet = %d0-255
  sp = %d32
  vchar = %d33-126
  wsp = %d32 / %d9
)";

constexpr std::string_view name_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::string_view name_followers = "0123456789-";

// A page's footer, its form feed or the next page's header.
bool is_page_break(std::string_view line) {
  line = trimmed(line);
  const bool is_footer = line.ends_with(']') && line.find("[Page ") != std::string_view::npos;
  const bool is_header = (line.starts_with("RFC ") || line.starts_with("Internet-Draft ")) &&
                         line.find_first_of("=\"") == std::string_view::npos && line.size() > 4 &&
                         line.find_first_not_of("0123456789", line.size() - 4) == std::string_view::npos;
  return is_header || (is_footer && line.find("  ") != std::string_view::npos && line.find(';') == line.npos);
}

class AbnfReader : Scanner {
 public:
  explicit AbnfReader(std::string_view grammar) : Scanner(grammar) {}

  Syntax read(std::string_view start) {
    take("\xef\xbb\xbf");
    read_rules(false);
    std::vector<std::string> names;
    for (const auto& [key, rule] : rules_) {
      if (rule.is_defined) names.push_back(rule.name);
    }
    text_ = core_rules;
    at_ = 0;
    read_rules(true);
    const Rule& root = rule_named(start, 0);
    if (!root.is_defined) fail(std::string_view::npos, undefined(start, names));
    require_defined(root.term, names);
    syntax_.root = root.term;
    syntax_.root_offset = root.offset;
    syntax_.is_unicode = names_unicode_;
    return std::move(syntax_);
  }

 private:
  struct Rule {
    std::string name;
    TermId term;  // An alternation, which each definition adds to.
    std::size_t offset;
    bool is_defined = false;
    bool has_base = false;  // A definition with =, which is the only one of its kind.
  };

  void read_rules(bool are_core) {
    while (skip_layout(), !at_end()) {
      const std::size_t start = at_;
      const std::string_view name = take_name();
      skip_layout();
      if (name.empty() || !take("="))
        fail(name.empty() ? start : at_, "expected a rule, as in name = elements");
      const bool is_base = !take("/");
      const std::vector<TermId> alternatives = read_alternatives(0);
      if (!at_end() && !sees_rule()) fail_unexpected();
      Rule& rule = rule_named(name, start);
      if (are_core && rule.has_base) continue;
      if (is_base && std::exchange(rule.has_base, true))
        fail(start,
             concat(name, " is defined twice, and letter case does not tell rules apart; add to it with =/"));
      if (!std::exchange(rule.is_defined, true)) rule.offset = are_core ? 0 : start;
      std::vector<TermId>& parts = syntax_.terms[rule.term].parts;
      parts.insert(parts.end(), alternatives.begin(), alternatives.end());
    }
  }

  std::vector<TermId> read_alternatives(std::size_t depth) {
    if (depth > max_nesting) fail(at_, "the groups are nested too deeply");
    std::vector<TermId> alternatives;
    do {
      std::vector<TermId> parts;
      while (skip_layout(), !at_end() && !sees_one_of("/)]") && !sees_rule())
        parts.push_back(read_repetition(depth));
      if (parts.empty()) fail(at_, "expected an element before this; write \"\" for no text");
      alternatives.push_back(syntax_.concatenation(parts));
    } while (take("/"));
    return alternatives;
  }

  TermId read_repetition(std::size_t depth) {
    const std::size_t start = at_;
    const std::optional<std::uint64_t> least = take_number(10);
    const bool is_range = take("*");
    if (!least && !is_range) return read_element(depth);
    const std::uint64_t most = is_range ? take_number(10).value_or(unbounded_length) : *least;
    require_repeats(start, least.value_or(0), most);
    skip_layout();
    return syntax_.repetition(read_element(depth), least.value_or(0), most);
  }

  TermId read_element(std::size_t depth) {
    const std::size_t start = at_;
    if (sees_one_of("([")) {
      const bool is_optional = text_[at_++] == '[';
      const TermId group = syntax_.alternation(read_alternatives(depth + 1));
      if (!take(is_optional ? "]" : ")"))
        fail(start, is_optional ? "this option has no ]" : "this group has no )");
      return is_optional ? syntax_.repetition(group, 0, 1) : group;
    }
    if (take("%s") || take("%S")) return read_string(false);
    if (take("%i") || take("%I") || sees("\"")) return read_string(true);
    if (take("%")) return read_codes(start);
    if (take("<")) return rule_named(read_until('>', "this prose has no >"), start).term;
    const std::string_view name = take_name();
    if (name.empty()) fail_unexpected();
    return rule_named(name, start).term;
  }

  TermId read_string(bool ignores_case) {
    if (!take("\"")) fail(at_, "expected a string in quotes");
    std::vector<TermId> as_written;
    std::vector<TermId> in_any_case;
    std::size_t letters = 0;
    for (const char letter : read_until('"', "this string has no closing quote")) {
      if ((letter & 0x80) != 0)
        fail(at_, "a string can hold only ASCII; write other characters as %x and their code");
      const Characters exact = only(static_cast<char32_t>(letter));
      as_written.push_back(syntax_.character(exact));
      in_any_case.push_back(syntax_.character(exact.in_either_case()));
      letters += exact == exact.in_either_case() ? 0 : 1;
    }
    if (!ignores_case || letters < 2) return syntax_.concatenation(ignores_case ? in_any_case : as_written);
    const TermId word =
        syntax_.alternation({syntax_.concatenation(as_written), syntax_.concatenation(in_any_case)});
    syntax_.terms[word].favours_first = true;
    return word;
  }

  std::string_view read_until(char last, const char* complaint) {
    const std::size_t start = at_;
    at_ = text_.find_first_of(std::string{last, '\n'}, at_);
    if (at_ == std::string_view::npos || text_[at_] != last) fail(start - 1, complaint);
    return text_.substr(start, at_++ - start);
  }

  TermId read_codes(std::size_t start) {
    const unsigned base = sees_one_of("xX") ? 16 : sees_one_of("dD") ? 10 : sees_one_of("bB") ? 2 : 0;
    if (base == 0) fail(start, "expected %x, %d, %b, %s or %i");
    ++at_;
    const auto read_code = [&] {
      const std::optional<std::uint64_t> code = take_number(base);
      if (!code) fail(at_, "expected a digit");
      if (*code > last_code_point) fail(start, "no character has this code");
      names_unicode_ = names_unicode_ || *code > last_byte;
      return static_cast<char32_t>(*code);
    };
    const char32_t first = read_code();
    const char32_t last = take("-") ? read_code() : first;
    if (last < first) fail(start, "this range runs backwards");
    std::vector<TermId> parts{syntax_.character({{first, last}})};
    while (first == last && take(".")) parts.push_back(syntax_.character(only(read_code())));
    if (sees_one_of(name_letters) || sees_one_of(name_followers))
      fail(at_, "this is no digit of the number before it");
    return syntax_.concatenation(parts);
  }

  std::string_view take_name() {
    const std::size_t start = at_;
    while (sees_one_of(name_letters) || (at_ > start && sees_one_of(name_followers))) ++at_;
    return text_.substr(start, at_ - start);
  }

  // Only = tells where a rule starts, so the indentation may be any.
  bool sees_rule() {
    const std::size_t start = at_;
    const bool is_rule = !take_name().empty() && (skip_layout(), sees("="));
    at_ = start;
    return is_rule;
  }

  void skip_layout() {
    while (!at_end()) {
      const bool starts_line = at_ == 0 || text_[at_ - 1] == '\n';
      const auto line = [&] { return text_.substr(at_, text_.find('\n', at_) - at_); };
      if (sees(";") || (starts_line && is_page_break(line()))) {
        at_ += line().size();
      } else if (sees_one_of(" \t\r\n\f")) {
        ++at_;
      } else {
        return;
      }
    }
  }

  [[noreturn]] void fail_unexpected() const {
    if (at_end()) fail(at_, "the grammar ends where an element is expected");
    if (sees("|")) fail(at_, "ABNF separates alternatives with /");
    if (sees("'")) fail(at_, "ABNF has strings in double quotes");
    if (sees("#")) fail(at_, "ABNF has no lists; write item *(\",\" item)");
    if (sees_one_of(")]")) fail(at_, "this bracket closes nothing");
    fail(at_, "expected a rule's name, a string, a %x code, a repetition or a group");
  }

  Rule& rule_named(std::string_view name, std::size_t offset) {
    std::string key(name);
    for (char& letter : key)
      letter = letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter | 0x20) : letter;
    const auto known = rules_.find(key);
    if (known != rules_.end()) return known->second;
    return rules_[key] = {std::string(name), syntax_.alternation({}), offset};
  }

  static std::string undefined(std::string_view name, const std::vector<std::string>& names) {
    if (name.find(' ') != std::string_view::npos) return "prose cannot be generated; write its rules out";
    const std::vector<std::string> nearest = nearest_names(name, names);
    return concat("no rule is named \"", name, '"',
                  nearest.empty() ? "" : concat("; did you mean ", nearest[0], '?'));
  }

  // A rule that the start does not lead to may come from another specification.
  void require_defined(TermId root, const std::vector<std::string>& names) const {
    std::vector<bool> reached(syntax_.terms.size());
    for (std::vector<TermId> pending{root}; !pending.empty();) {
      const TermId id = pending.back();
      pending.pop_back();
      if (reached[id]) continue;
      reached[id] = true;
      pending.insert(pending.end(), syntax_.terms[id].parts.begin(), syntax_.terms[id].parts.end());
    }
    for (const auto& [key, rule] : rules_) {
      if (!rule.is_defined && reached[rule.term]) fail(rule.offset, undefined(rule.name, names));
    }
  }

  Syntax syntax_;
  std::map<std::string, Rule> rules_;  // By their names in lower case.
  bool names_unicode_ = false;
};

}  // namespace

Syntax read_abnf(std::string_view grammar, std::string_view rule) { return AbnfReader(grammar).read(rule); }

}  // namespace coppice::detail
