#include "runner/aim/change_text.hpp"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <set>
#include <utility>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

// All are guesses. Beyond them, each word would get too little of the search.
constexpr std::size_t max_changed_file_bytes = std::size_t{4} << 20;
constexpr std::size_t max_change_words = 256;
constexpr std::size_t max_word_bytes = 512;

// Calls `visit(path, lines, range)`, with lines counted from 0 and a range that ends after its last.
template <class Visit>
void visit_ranges(const ChangedLines& changed, const Visit& visit) {
  for (const auto& [path, ranges] : changed) {
    std::string text;
    try {
      text = read_file(path, max_changed_file_bytes);
    } catch (const Error&) {
      continue;  // It is a submodule or a link, or too large to have been typed.
    }
    if (text.find('\0') != std::string::npos) continue;
    const std::vector<std::string_view> lines = lines_of(text);
    for (const LineRange& range : ranges) {
      const std::size_t end = std::min(static_cast<std::size_t>(range.last), lines.size());
      visit(path, lines, std::min(static_cast<std::size_t>(std::max(range.first, 1) - 1), end), end);
    }
  }
}

// From after its opening quote. Leaves `text` after the closing one.
std::string take_literal(std::string_view& text, char quote) {
  constexpr std::string_view escapes = "n\nt\tr\rf\fv\va\ab\b";
  std::string value;
  while (!text.empty()) {
    char letter = text.front();
    text.remove_prefix(1);
    if (letter == quote) break;
    if (letter == '\\' && !text.empty()) {
      const bool is_hex = text.front() == 'x';
      const std::string_view digits = text.substr(is_hex ? 1 : 0, is_hex ? 2 : 3);
      unsigned code = 0;
      const char* end = std::from_chars(digits.begin(), digits.end(), code, is_hex ? 16 : 8).ptr;
      const std::size_t escape = escapes.find(text.front());
      letter = end != digits.begin() ? static_cast<char>(code)
               : escape % 2 == 0     ? escapes[escape + 1]
                                     : text.front();
      text.remove_prefix(end != digits.begin() ? static_cast<std::size_t>(end - text.begin()) : 1);
    }
    value += letter;
  }
  return value;
}

void add_literals(std::vector<std::string>& words, std::string_view line) {
  if (trimmed(line).starts_with("#include")) return;
  for (std::size_t quote = 0; (quote = line.find_first_of("\"'")) != std::string_view::npos;) {
    if (line.substr(0, quote).find("//") != std::string_view::npos) return;
    const char mark = line[quote];
    const bool separates_digits =
        mark == '\'' && quote > 0 && std::isdigit(static_cast<unsigned char>(line[quote - 1])) != 0;
    line.remove_prefix(quote + 1);
    if (!separates_digits) words.push_back(take_literal(line, mark));
  }
}

}  // namespace

std::vector<std::string> words_of_change(const ChangedLines& changed) {
  std::vector<std::string> literals;
  std::vector<std::string> passages;
  visit_ranges(changed, [&](const std::string& path, const std::vector<std::string_view>& lines,
                            std::size_t first, std::size_t end) {
    if (path.ends_with("/CMakeLists.txt") || path.ends_with(".cmake")) return;
    std::string paragraph;
    for (std::size_t i = first; i < end; ++i) {
      add_literals(is_source_file(path) ? literals : passages, lines[i]);
      if (is_source_file(path)) continue;
      passages.emplace_back(trimmed(lines[i]));
      const bool is_break = passages.back().empty() || passages.back().starts_with("```");
      if (!is_break) paragraph += concat(lines[i], '\n');
      if (is_break || i + 1 == end) passages.push_back(std::exchange(paragraph, {}));
    }
  });
  std::vector<std::string> words;
  std::set<std::string> seen{""};
  for (const std::vector<std::string>* list : {&literals, &passages}) {
    for (const std::string& word : *list) {
      if (words.size() < max_change_words && word.size() <= max_word_bytes && seen.insert(word).second)
        words.push_back(word);
    }
  }
  return words;
}

}  // namespace coppice::detail
