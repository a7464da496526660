#include "runner/source/definitions.hpp"

#include <algorithm>
#include <map>
#include <optional>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

bool has_token(Tokens tokens, std::initializer_list<std::string_view> texts) {
  return std::ranges::any_of(tokens, [&](const Token& token) { return token.is_any(texts); });
}

// The index after the `>` that closes the `<` at `opening`.
std::size_t after_angles(Tokens tokens, std::size_t opening) {
  int depth = 0;
  std::size_t index = opening;
  do {
    depth += tokens[index].text == "<" ? 1 : tokens[index].text == ">" ? -1 : 0;
    index = tokens[index].text == "(" ? after_brackets(tokens, index) : index + 1;
  } while (depth > 0 && index < tokens.size() && !tokens[index].is_any({"{", "}", ";"}));
  return index;
}

bool is_literal(const Token& token) {
  return (token.text.front() >= '0' && token.text.front() <= '9') || token.text.ends_with('"') ||
         token.text.ends_with('\'');
}

// What stands before a `{` outside any function.
class Head {
 public:
  explicit Head(Tokens tokens) : tokens_(tokens) {
    for (std::size_t index = 0; index < tokens.size() && !has_initialiser_;) index = take(index);
  }

  bool opens_function() const { return parameters_ != 0 && !has_initialiser_ && key_ == nullptr; }
  bool opens_scope() const { return key_ != nullptr && key_->text != "enum" && !has_initialiser_; }

  // As in `Point() : x{`.
  bool opens_member_initialiser() const {
    return opens_function() && has_colon_ && (tokens_.back().is_word() || tokens_.back().text == ">");
  }

  std::string function_name() const {
    std::size_t first = name_;
    if (first > 0 && tokens_[first - 1].text == "~") --first;
    while (first > 1 && tokens_[first - 1].text == "::" && tokens_[first - 2].is_word()) first -= 2;
    std::string name;
    for (const Token& token : tokens_.subspan(first, parameters_ - first)) name += token.text;
    return name;
  }

  // The name of a function that may run in the compiler, or that stands for a constant.
  const Token* folded_name(Tokens body) const {
    if (tokens_[name_].text == "operator" || parameters().back().text != ")") return nullptr;
    const bool only_returns =
        body.size() > 2 && body[1].text == "return" &&
        body.size() - 2 ==
            static_cast<std::size_t>(std::ranges::find(body, ";", &Token::text) - body.begin());
    const bool takes_nothing =
        parameters().size() == 2 || (parameters().size() == 3 && parameters()[1].text == "void");
    return has_token(tokens_, {"constexpr", "consteval"}) || (only_returns && takes_nothing) ? &tokens_[name_]
                                                                                             : nullptr;
  }

  Tokens parameters() const {
    std::size_t end = after_brackets(tokens_, parameters_);
    while (end < tokens_.size() && tokens_[end].is_any({"const", "&", "&&"})) ++end;
    return tokens_.subspan(parameters_, end - parameters_);
  }

  // Empty for a namespace, whose name says little beside that of the file.
  std::string scope_prefix() const {
    if (key_->is_any({"namespace", "extern"})) return {};
    std::string_view name;
    for (const Token* token = key_ + 1; token != tokens_.data() + tokens_.size(); ++token) {
      if (token->is_any({":", "<", "final"})) break;
      if (token->is_word()) name = token->text;
    }
    return name.empty() ? "" : concat(name, "::");
  }

 private:
  // Returns the next index.
  std::size_t take(std::size_t index) {
    const Token& token = tokens_[index];
    const bool is_last = index + 1 == tokens_.size();
    if (token.text == "template" && !is_last && tokens_[index + 1].text == "<")
      return after_angles(tokens_, index + 1);
    if (token.text == "<" && index > 0) {
      const std::size_t end = after_angles(tokens_, index);
      if (key_ == nullptr && end < tokens_.size() && tokens_[end].text == "(")
        take_parameters(index - 1, end);  // Of a specialisation.
      return end;
    }
    if (token.text == "operator" && !is_last) {
      std::size_t opening = index + 2;
      while (opening < tokens_.size() && tokens_[opening].text != "(") ++opening;
      if (opening < tokens_.size()) take_parameters(index, opening);
      return opening;
    }
    if (token.is_any({"class", "struct", "union", "enum", "namespace"}) && key_ == nullptr) key_ = &token;
    if (token.text == "extern" && index + 2 == tokens_.size()) key_ = &token;
    has_initialiser_ = token.text == "=";
    has_colon_ = has_colon_ || (token.text == ":" && has_true_name_);
    if (token.text == "(" && index > 0 && tokens_[index - 1].is_word() &&
        !tokens_[index - 1].is_any({"decltype", "noexcept", "throw", "alignas", "requires", "__attribute__",
                                    "__declspec", "explicit"}))
      take_parameters(index - 1, index);
    return token.is_any({"(", "[", "{"}) ? after_brackets(tokens_, index) : index + 1;
  }

  // A macro's call is taken for the function only if nothing better follows.
  void take_parameters(std::size_t name, std::size_t opening) {
    const bool is_macro = looks_like_macro(tokens_[name].text);
    if (!is_macro) key_ = nullptr;  // It was part of the result's type.
    if (has_true_name_) return;
    has_true_name_ = !is_macro;
    name_ = name;
    parameters_ = opening;
  }

  Tokens tokens_;
  const Token* key_ = nullptr;
  std::size_t name_ = 0;
  std::size_t parameters_ = 0;
  bool has_true_name_ = false;
  bool has_initialiser_ = false;
  bool has_colon_ = false;
};

class DefinitionReader {
 public:
  explicit DefinitionReader(Tokens code) : code_(code) {}

  std::vector<Definition> read() {
    while (next_ < code_.size()) take(code_[next_]);
    end_statement();
    std::map<std::string, int> counts;
    for (const auto& [index, parameters] : functions_) ++counts[definitions_[index].name];
    for (const auto& [index, parameters] : functions_) {
      if (counts[definitions_[index].name] > 1) definitions_[index].name += spelled(parameters);
    }
    return std::move(definitions_);
  }

 private:
  Tokens pending() const { return code_.subspan(first_, next_ - first_); }

  void take(const Token& token) {
    if (token.text == "{") return take_brace();
    if (token.text == "}") {
      end_statement();
      if (prefixes_.size() > 1) prefixes_.pop_back();
      first_ = ++next_;
      return;
    }
    const bool ends_label =
        token.text == ":" && next_ > 0 && code_[next_ - 1].is_any({"public", "protected", "private"});
    next_ = token.is_any({"(", "["}) ? after_brackets(code_, next_) : next_ + 1;
    if (token.text == ";" || ends_label) end_statement();
  }

  void take_brace() {
    const Head head(pending());
    const std::size_t opening = next_;
    if (head.opens_scope() && prefixes_.size() < max_scopes) {
      ++next_;
      end_statement();
      prefixes_.push_back(prefixes_.back() + head.scope_prefix());
      return;
    }
    next_ = after_brackets(code_, opening);
    if (!head.opens_function() || head.opens_member_initialiser()) return;
    functions_.emplace_back(definitions_.size(), head.parameters());
    definitions_.push_back(
        {prefixes_.back() + head.function_name(), pending(), code_.subspan(opening, next_ - opening)});
    definitions_.back().folded_name = head.folded_name(definitions_.back().body);
    first_ = next_;
  }

  void end_statement() {
    if (first_ == next_) return;
    Definition& definition = definitions_.emplace_back(Definition{"", pending()});
    if (const std::vector<Token> names = definition.defined_names(); !names.empty())
      definition.name = concat(prefixes_.back(), names.front().text);
    first_ = next_;
  }

  static constexpr std::size_t max_scopes = 64;

  Tokens code_;
  std::size_t first_ = 0;
  std::size_t next_ = 0;
  std::vector<std::string> prefixes_{""};
  std::vector<Definition> definitions_;
  std::vector<std::pair<std::size_t, Tokens>> functions_;  // With their parameters.
};

// One of the things that a statement declares.
struct Declarator {
  Token name;
  Tokens tokens;
  bool follows_on = false;  // An enumerator that is one more than the last.
};

// To the next comma that is in no brackets.
Tokens item_from(Tokens tokens, std::size_t first) {
  std::size_t end = first;
  while (end < tokens.size() && !tokens[end].is_any({",", "}"}))
    end = tokens[end].is_any({"(", "[", "{"}) ? after_brackets(tokens, end) : end + 1;
  return tokens.subspan(first, end - first);
}

std::vector<Declarator> enumerators_in(Tokens tokens) {
  std::vector<Declarator> enumerators;
  for (auto index = static_cast<std::size_t>(std::ranges::find(tokens, "{", &Token::text) - tokens.begin());
       index < tokens.size() && tokens[index].text != "}";) {
    const Tokens item = item_from(tokens, index + 1);
    if (!item.empty()) enumerators.push_back({item.front(), item, !has_token(item, {"="})});
    index += item.size() + 1;
  }
  return enumerators;
}

// A function has no name here, unless it has default arguments, which are compiled into its callers.
std::optional<std::size_t> first_declared(Tokens tokens) {
  for (std::size_t index = 1; index < tokens.size();) {
    const Token& before = tokens[index - 1];
    if (tokens[index].is_any({"=", "[", "{", ";", ":", ","}) && before.is_word()) return index - 1;
    if (tokens[index].text != "(") {
      index = tokens[index].text == "<" ? after_angles(tokens, index) : index + 1;
      continue;
    }
    const Tokens within = tokens.first(after_brackets(tokens, index)).subspan(index + 1);
    if (within.size() > 2 && within[0].text == "*" && within[1].is_word())
      return index + (within[1].text == "const" ? 3 : 2);
    const bool is_initialiser = index > 1 && !within.empty() && is_literal(within[0]) &&
                                !before.text.starts_with("__") && before.text != "alignas";
    if (before.is_word() && (is_initialiser || has_token(within, {"="}))) return index - 1;
    if (!looks_like_macro(before.text) && !before.is_any({"alignas", "decltype"})) break;
    index += within.size() + 1;
  }
  return std::nullopt;
}

std::vector<Declarator> declarators_of(const Definition& definition) {
  const Tokens tokens = definition.tokens;
  if (definition.folded_name != nullptr) return {{*definition.folded_name, tokens}};
  if (definition.is_directive() && tokens.size() > 2 && tokens[1].is_any({"define", "undef"}))
    return {{tokens[2], tokens}};
  if (definition.is_function() || definition.is_directive() || tokens.back().text != ";") return {};
  if (has_token(tokens, {"enum"}) && has_token(tokens, {"{"})) return enumerators_in(tokens);
  const std::optional<std::size_t> first = first_declared(tokens);
  if (!first) return {};
  std::size_t end = *first + item_from(tokens, *first).size();
  std::vector<Declarator> declarators{{tokens[*first], tokens}};
  while (end + 2 < tokens.size()) {
    const Tokens item = item_from(tokens, end + 1);
    const auto name = std::ranges::find_if(item, &Token::is_word);
    if (item.end() - name > 1 && name[1].is_any({"=", "[", "{"})) declarators.push_back({*name, item});
    end += item.size() + 1;
  }
  return declarators;
}

bool is_include_guard(const std::vector<std::vector<Token>>& directives) {
  return directives.size() > 1 && directives[0].size() == 3 && directives[0][1].text == "ifndef" &&
         directives[1].size() == 3 && directives[1][1].text == "define" &&
         directives[1][2].text == directives[0][2].text;
}

}  // namespace

bool looks_like_macro(std::string_view word) {
  return std::ranges::none_of(word, [](char letter) { return letter >= 'a' && letter <= 'z'; });
}

std::size_t after_brackets(Tokens tokens, std::size_t opening) {
  const char opener = tokens[opening].text.front();
  const char closer = opener == '(' ? ')' : opener == '[' ? ']' : '}';
  int depth = 0;
  for (std::size_t index = opening; index < tokens.size(); ++index) {
    const char letter = tokens[index].text.front();
    depth += letter == opener ? 1 : letter == closer ? -1 : 0;
    if (depth == 0) return index + 1;
  }
  return tokens.size();
}

std::vector<Token> Definition::tokens_and_directives() const {
  std::vector<Token> all(tokens.begin(), tokens.end());
  for (const std::vector<Token>& directive : directives)
    all.insert(all.end(), directive.begin(), directive.end());
  std::ranges::inplace_merge(all, all.begin() + std::ssize(tokens), {}, &Token::at);
  return all;
}

std::vector<Token> Definition::defined_names() const {
  return names_changed_by([](int) { return true; });
}

std::vector<Token> Definition::names_changed_by(const std::function<bool(int line)>& is_changed) const {
  const std::vector<Declarator> declarators = declarators_of(*this);
  // A directive may add, drop or define any of them.
  const bool changes_all =
      declarators.size() == 1 ||
      std::ranges::any_of(directives, is_changed,
                          [](const std::vector<Token>& directive) { return directive[0].at.line; });
  std::vector<Token> names;
  bool changes = false;
  for (const auto& [declared, own, follows_on] : declarators) {
    changes = changes_all || (changes && follows_on) ||
              std::ranges::any_of(own, is_changed, [](const Token& token) { return token.at.line; });
    if (changes) names.push_back(declared);
  }
  return names;
}

std::vector<Definition> definitions_of(const TokenizedSource& source) {
  std::vector<Definition> definitions = DefinitionReader(source.code).read();
  const std::size_t first_directive = definitions.size();
  std::vector<std::vector<std::size_t>> conditions;  // Of each open #if.
  for (const std::vector<Token>& directive : source.directives) {
    const std::string_view kind = directive.size() > 1 ? directive[1].text : "";
    if (kind.starts_with("if")) conditions.emplace_back();
    if (!conditions.empty() && (kind.starts_with("if") || kind.starts_with("elif")))
      conditions.back().push_back(definitions.size());
    if (!conditions.empty() && kind == "endif") {
      for (const std::size_t index : conditions.back()) definitions[index].endif_line = directive[0].at.line;
      conditions.pop_back();
    }
    Definition& definition = definitions.emplace_back(Definition{"", directive});
    for (const Token& name : definition.defined_names()) definition.name = name.text;
  }
  if (is_include_guard(source.directives)) definitions[first_directive].endif_line = 0;

  const auto begins_at = [](const std::vector<Token>& directive) { return directive[0].at; };
  for (Definition& definition : std::span(definitions).first(first_directive)) {
    const auto begin =
        std::ranges::lower_bound(source.directives, definition.tokens.front().at, {}, begins_at);
    definition.directives = {
        begin, std::ranges::lower_bound(source.directives, definition.tokens.back().at, {}, begins_at)};
    const std::size_t first = first_directive + static_cast<std::size_t>(begin - source.directives.begin());
    for (Definition& directive : std::span(definitions).subspan(first, definition.directives.size()))
      directive.owner = definition.name;
  }
  return definitions;
}

}  // namespace coppice::detail
