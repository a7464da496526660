// Small string helpers, none of which depends on the locale.
#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <numeric>

namespace coppice::detail {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

constexpr char ascii_lower(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

// By character. Negative for one that is no digit.
constexpr auto hex_values = [] {
  std::array<int, 256> values{};
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = static_cast<int>(hex_digits.find(ascii_lower(static_cast<char>(i))));
  return values;
}();

// Insertions, deletions and substitutions, ignoring case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t substitution = diagonal + (ascii_lower(letter) == ascii_lower(b[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({substitution, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string join(const std::vector<std::string>& parts, std::string_view separator) {
  std::string out;
  for (const std::string& part : parts) {
    if (&part != parts.data()) out += separator;
    out += part;
  }
  return out;
}

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, text.find('\n')));
    text.remove_prefix(std::min(text.size(), lines.back().size() + 1));
  }
  return lines;
}

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blanks)));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

std::string indent(std::string_view text, std::string_view prefix) {
  std::string out;
  for (const std::string_view line : lines_of(text)) out += concat(prefix, line, '\n');
  if (!text.empty() && text.back() != '\n') out.pop_back();
  return out;
}

std::string plural(std::uint64_t count, std::string_view noun) {
  const std::string start = concat(grouped(count), ' ');
  if (count == 1) return concat(start, noun);
  if (noun.ends_with("ty") || noun.ends_with("ry")) {
    return concat(start, noun.substr(0, noun.size() - 1), "ies");
  }
  return concat(start, noun,
                noun.ends_with('s') || noun.ends_with("ch") || noun.ends_with("sh") ? "es" : "s");
}

std::string grouped(std::uint64_t number) {
  std::string digits = std::to_string(number);
  for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

std::string three_digits(double number) {
  const int decimals = number < 9.995 ? 2 : number < 99.95 ? 1 : 0;
  std::array<char, 320> buffer{};  // The largest double has 309 digits.
  char* const start = buffer.data();
  std::string digits(
      start, std::to_chars(start, start + buffer.size(), number, std::chars_format::fixed, decimals).ptr);
  if (decimals > 0) digits.erase(digits.find_last_not_of('0') + 1);
  if (digits.ends_with('.')) digits.pop_back();
  return digits;
}

std::string abbreviated(double number) {
  constexpr std::array suffixes{"", "k", "M", "G", "T"};
  std::size_t scale = 0;
  for (; number >= 999.5 && scale + 1 < suffixes.size(); ++scale) number /= 1000;
  return three_digits(number) + suffixes.at(scale);
}

bool equal_ignoring_case(std::string_view a, std::string_view b) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [](char x, char y) { return ascii_lower(x) == ascii_lower(y); });
}

std::vector<std::string> nearest_names(std::string_view name, const std::vector<std::string>& candidates) {
  std::vector<std::pair<std::size_t, std::string>> ranked;
  for (const std::string& candidate : candidates) {
    if (name.size() > 4 * candidate.size()) continue;
    const std::size_t distance = edit_distance(name, candidate);
    const bool overlaps =
        std::min(name.size(), candidate.size()) >= 3 &&
        (candidate.find(name) != std::string::npos || name.find(candidate) != std::string::npos);
    if (overlaps || distance <= std::max<std::size_t>(2, name.size() / 3))
      ranked.emplace_back(distance, candidate);
  }
  std::sort(ranked.begin(), ranked.end());
  ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());
  std::vector<std::string> names;
  for (std::size_t i = 0; i < ranked.size() && i < 3; ++i) names.push_back(ranked[i].second);
  return names;
}

std::size_t utf8_sequence_length(std::string_view text) {
  if (text.empty()) return 0;
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  for (const char byte : text.substr(1, length - 1)) {
    if ((byte & 0xC0) != 0x80) return 0;
  }
  const char32_t code_point = first_code_point(text);
  const bool overlong = (length == 3 && code_point < 0x800) || (length == 4 && code_point < 0x10000);
  const bool surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
  return overlong || surrogate || code_point > 0x10FFFF ? 0 : length;
}

char32_t first_code_point(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const int length = std::countl_one(lead);
  char32_t code_point = lead & (0x7FU >> length);
  for (int i = 1; i < length; ++i) code_point = code_point << 6 | (text[static_cast<std::size_t>(i)] & 0x3F);
  return code_point;
}

bool is_utf8(std::string_view text) {
  while (const std::size_t length = utf8_sequence_length(text)) text.remove_prefix(length);
  return text.empty();
}

void append_utf8(std::string& out, char32_t code_point) {
  if (code_point < 0x80) {
    out += static_cast<char>(code_point);
    return;
  }
  int following = code_point < 0x800 ? 1 : code_point < 0x10000 ? 2 : 3;
  out += static_cast<char>(0xFF80U >> following | code_point >> (6 * following));
  while (following-- > 0) out += static_cast<char>(0x80 | (code_point >> (6 * following) & 0x3F));
}

std::string to_hex(std::string_view bytes) {
  std::string hex(2 * bytes.size(), '0');
  char* next = hex.data();
  for (const char byte : bytes) {
    *next++ = hex_digits[byte >> 4 & 0xF];
    *next++ = hex_digits[byte & 0xF];
  }
  return hex;
}

std::optional<std::string> from_hex(std::string_view hex) {
  if (hex.size() % 2 != 0) return std::nullopt;
  std::string bytes(hex.size() / 2, '\0');
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    const int high = hex_values[static_cast<unsigned char>(hex[2 * i])];
    const int low = hex_values[static_cast<unsigned char>(hex[2 * i + 1])];
    if (high < 0 || low < 0) return std::nullopt;
    bytes[i] = static_cast<char>(high << 4 | low);
  }
  return bytes;
}

bool starts_with_control(std::string_view text) {
  if (utf8_sequence_length(text) == 0) return false;
  const char32_t first = first_code_point(text);
  if (first == '<') return text.starts_with("<CTest") || text.starts_with("<DartMeasurement");
  if (text.starts_with("##")) {  // GitHub's ##[, Azure's ##vso[, TeamCity's ##teamcity[ and their like.
    const auto word_end = std::find_if_not(text.begin() + 2, text.end(), [](char letter) {
      return ascii_lower(letter) >= 'a' && ascii_lower(letter) <= 'z';
    });
    return word_end != text.end() && *word_end == '[';
  }
  const auto within = [&](char32_t low, char32_t high) { return first >= low && first <= high; };
  return first < 0x20 || within(0x7F, 0x9F) || first == 0x61C || within(0x200E, 0x200F) ||
         within(0x2028, 0x202E) || within(0x2066, 0x2069);
}

std::string printable(std::string_view text) {
  std::string out;
  // GitHub trims a line of all Unicode white space before it looks for "::".
  bool line_may_be_blank = true;
  while (!text.empty()) {
    const std::size_t length = utf8_sequence_length(text);
    const char first = text[0];
    const bool escape = length == 0 || (starts_with_control(text) && first != '\n' && first != '\t') ||
                        (line_may_be_blank && text.starts_with("::"));
    const std::size_t taken = escape ? 1 : length;
    out += escape ? "\\x" + to_hex(text.substr(0, 1)) : std::string(text.substr(0, length));
    line_may_be_blank = first == '\n' || (line_may_be_blank && (first == ' ' || first == '\t' || taken > 1));
    text.remove_prefix(taken);
  }
  return out;
}

std::string excerpt(std::string_view text, std::size_t max_bytes) {
  return text.size() <= max_bytes ? printable(text) : printable(text.substr(0, max_bytes)) + "...";
}

std::string shell_quoted(std::string_view word) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./:,@";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) return std::string(word);
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  return quoted + '\'';
}

}  // namespace coppice::detail
