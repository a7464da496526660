// The engine's half of gen::matching and gen::abnf.
#include <map>

#include "base/text.hpp"
#include "coppice/generators/grammars.hpp"
#include "grammar/compiling.hpp"
#include "tree/sentence.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_remembered_languages = 256;
constexpr std::size_t quoted_bytes = 50;  // On either side of a mistake.

// "line 2, column 7: reason", and the line with a mark under the place.
std::string describe(const SyntaxMistake& mistake, std::string_view text) {
  if (mistake.offset > text.size()) return printable(mistake.reason);
  const std::string_view before = text.substr(0, mistake.offset);
  const std::size_t line_start = before.rfind('\n') + 1;
  const std::size_t column = before.size() - line_start;
  const std::string line = text.find('\n') == std::string_view::npos
                               ? ""
                               : concat("line ", std::ranges::count(before, '\n') + 1, ", ");
  std::string left = printable(before.substr(before.size() - std::min(column, quoted_bytes)));
  std::ranges::replace(left, '\t', ' ');
  const std::string_view right = text.substr(mistake.offset, quoted_bytes);
  const auto width = std::ranges::count_if(left, [](char byte) { return (byte & 0xc0) != 0x80; });
  return concat(line, "column ", column + 1, ": ", printable(mistake.reason), "\n  ", left,
                printable(right.substr(0, right.find_first_of("\r\n"))), "\n  ",
                std::string(static_cast<std::size_t>(width), ' '), '^');
}

// A body that draws from a language makes its generator in every execution, so the last ones are remembered.
void define_language(Spec& spec, std::string_view generator, std::string_view text, std::string_view rule,
                     Syntax (*read)(std::string_view text, std::string_view rule), Site site) {
  static auto& languages = *new std::map<std::string, std::shared_ptr<const std::deque<Spec>>>;
  const std::string key = concat(generator, rule.size(), ' ', rule, text);
  auto known = languages.find(key);
  if (known == languages.end()) {
    if (languages.size() == max_remembered_languages) languages.clear();
    try {
      known = languages.emplace(key, std::make_shared<std::deque<Spec>>(compile(read(text, rule)))).first;
    } catch (const SyntaxMistake& mistake) {
      throw_error(site, concat(generator, ": ", describe(mistake, text)));
    }
  }
  define_named(spec, {}, known->second->front());
  spec.part_owner = known->second;
}

}  // namespace

void define_pattern(Spec& spec, std::string_view pattern, Site site) {
  const auto read = [](std::string_view text, std::string_view) { return read_pattern(text); };
  define_language(spec, "gen::matching", pattern, {}, read, site);
}

void define_abnf(Spec& spec, std::string_view grammar, std::string_view rule, Site site) {
  define_language(spec, "gen::abnf", grammar, rule, read_abnf, site);
}

Node sentence_text(const Spec& spec, const Node& tree) {
  static auto& text = *new std::string;  // Its room is kept from one input to the next.
  text.clear();
  append_text(text, tree, *spec.parts[0]);
  return bytes_node(text);
}

}  // namespace coppice::detail
