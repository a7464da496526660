// fmt's format strings, applied to fixed arguments of every built-in kind, a range and a duration.
#define FMT_HEADER_ONLY
#include <fmt/chrono.h>
#include <fmt/ranges.h>

#include <limits>
#include <string>
#include <vector>

#include "../harness.hpp"

// A width or precision of many digits would spend the search on padding.
static bool has_long_number(std::string_view text) {
  constexpr int max_digits = 3;
  int digits = 0;
  for (const char c : text) {
    digits = c >= '0' && c <= '9' ? digits + 1 : 0;
    if (digits > max_digits) return true;
  }
  return false;
}

void exercise(std::string_view data) {
  if (has_long_number(data)) return;
  static const std::vector<std::string> words{"a\tb", "\u00e9"};
  try {
    // An integer can be named as a width, so each is either small or too large to be accepted.
    const std::string text =
        fmt::format(fmt::runtime(data), 42, -7LL, std::numeric_limits<std::uint64_t>::max(), 3.14159, 1e-30F,
                    std::numeric_limits<double>::infinity(), 'x', true, "t\u00e9xt\n", nullptr, words,
                    std::chrono::duration<double>(4321.5), fmt::arg("name", 1e100L));
  } catch (const fmt::format_error&) {
    // Most strings are not valid formats.
  }
}
