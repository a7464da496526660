// Small string helpers. The library does without fmt, of which a test binary may hold another version.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::detail {

inline void append(std::string& out, std::string_view text) { out += text; }
inline void append(std::string& out, char letter) { out += letter; }
void append(std::string& out, std::integral auto number) { out += std::to_string(number); }

template <class... Parts>
std::string concat(const Parts&... parts) {
  std::string out;
  (append(out, parts), ...);
  return out;
}

std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::vector<std::string_view> lines_of(std::string_view text);  // Without their newlines.
std::string_view trimmed(std::string_view text);
std::string indent(std::string_view text, std::string_view prefix);  // Prefixes every line.
std::string plural(std::uint64_t count, std::string_view noun);      // "1 input", "2,048 inputs"
std::string grouped(std::uint64_t number);                           // "1,234,567"
std::string three_digits(double number);                             // "1.5", "12.3", "1234"
std::string abbreviated(double number);                              // "950", "12.3k", "1.23M"

bool equal_ignoring_case(std::string_view a, std::string_view b);

// Up to three of `candidates` that `name` could be a misspelling of, best first.
std::vector<std::string> nearest_names(std::string_view name, const std::vector<std::string>& candidates);

// The length of the valid UTF-8 sequence that `text` starts with, or 0.
std::size_t utf8_sequence_length(std::string_view text);
bool is_utf8(std::string_view text);
char32_t first_code_point(std::string_view text);  // Of valid UTF-8.
void append_utf8(std::string& out, char32_t code_point);

std::string to_hex(std::string_view bytes);
std::optional<std::string> from_hex(std::string_view hex);

// Whether the first character of `text` would act and not show: a control character, one that reorders a line
// or breaks it, or the start of a marker that a CI system or CTest obeys anywhere in a line of a log.
bool starts_with_control(std::string_view text);

// Users' text made safe for a terminal or a log: such characters other than newline and tab, and invalid
// UTF-8, become \xNN, and no line can be taken for a CI workflow command.
std::string printable(std::string_view text);

// The start of `text`, printable, to quote in a message.
std::string excerpt(std::string_view text, std::size_t max_bytes = 60);

// One word for a POSIX shell, quoted only where needed.
std::string shell_quoted(std::string_view word);

}  // namespace coppice::detail
