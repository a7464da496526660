// Reads and writes durations and sizes.
#include "base/units.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <span>

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

struct UnitScale {
  std::string_view name;
  double scale;
};

constexpr std::array<UnitScale, 6> duration_units{
    {{"d", 86400}, {"h", 3600}, {"m", 60}, {"min", 60}, {"s", 1}, {"ms", 1e-3}}};
constexpr std::array<UnitScale, 4> size_units{{{"T", 0x1p40}, {"G", 0x1p30}, {"M", 0x1p20}, {"K", 0x1p10}}};

// Low enough that a deadline in nanoseconds, and a size in a double, are exact.
constexpr double longest_seconds = 3650 * 86400.0;
constexpr double largest_bytes = 0x1p53;

std::string_view take_until(std::string_view& text, std::size_t end) {
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(taken.size());
  return trimmed(taken);
}

std::optional<double> take_amount(std::string_view& text) {
  return number_spelt_by<double>(take_until(text, text.find_first_not_of("0123456789.")));
}

std::optional<double> scale_of(std::string_view name, std::span<const UnitScale> units) {
  for (const UnitScale& unit : units) {
    if (equal_ignoring_case(name, unit.name)) return unit.scale;
  }
  return std::nullopt;
}

std::optional<double> seconds_in(std::string_view text) {
  std::optional<double> total;
  double previous_scale = HUGE_VAL;
  while (!text.empty()) {
    const std::optional<double> amount = take_amount(text);
    if (!total && text.empty()) return amount;
    const auto scale = scale_of(take_until(text, text.find_first_of("0123456789.")), duration_units);
    if (!amount || !scale || *scale >= previous_scale) return std::nullopt;
    total = total.value_or(0) + *amount * *scale;
    previous_scale = *scale;
  }
  return total;
}

std::optional<double> bytes_in(std::string_view text) {
  const std::optional<double> amount = take_amount(text);
  text = trimmed(text);
  if (!amount || text.empty() || equal_ignoring_case(text, "B")) return amount;
  const std::optional<double> scale = scale_of(take_until(text, 1), size_units);
  const bool ends_well = text.empty() || equal_ignoring_case(text, "B") || equal_ignoring_case(text, "iB");
  if (!scale || !ends_well) return std::nullopt;
  return *amount * *scale;
}

std::string two_units(std::int64_t count, char large, char small) {
  return count % 60 == 0 ? concat(count / 60, large) : concat(count / 60, large, count % 60, small);
}

}  // namespace

Seconds parse_duration(std::string_view text, std::string_view origin) {
  const std::optional<double> seconds = seconds_in(trimmed(text));
  if (!seconds) {
    throw Error(
        concat(origin, ": \"", excerpt(text),
               "\" is not a duration; write it like 500ms, 10s, 5m or 1h30m, or as a number of seconds"));
  }
  if (*seconds > longest_seconds) {
    throw Error(concat(origin, ": the duration \"", excerpt(text), "\" is too long; the longest is 3650d"));
  }
  return Seconds(*seconds);
}

std::uint64_t parse_size(std::string_view text, std::string_view origin) {
  const std::optional<double> bytes = bytes_in(trimmed(text));
  if (!bytes) {
    throw Error(concat(origin, ": \"", excerpt(text),
                       "\" is not a size; write it like 64K, 512M or 2G, or as a number of bytes"));
  }
  if (*bytes > largest_bytes) {
    throw Error(concat(origin, ": the size \"", excerpt(text), "\" is too large; the largest is 8192T"));
  }
  return static_cast<std::uint64_t>(*bytes);
}

std::uint64_t parse_count(std::string_view text, std::string_view origin) {
  std::uint64_t count = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), count);
  if (error == std::errc() && end == text.data() + text.size()) return count;
  throw Error(
      concat(origin, ": \"", excerpt(text), "\" is not a whole number below 2^64; write it like 1000"));
}

std::string format_duration(Seconds duration) {
  const double seconds = std::clamp(duration.count(), 0.0, longest_seconds);
  if (seconds == 0) return "0s";
  if (seconds < 0.00995) return three_digits(seconds * 1000) + "ms";
  if (seconds < 0.9995) return concat(std::llround(seconds * 1000), "ms");
  if (seconds < 59.95) return three_digits(std::round(seconds * 10) / 10) + "s";
  if (seconds < 3599.5) return two_units(std::llround(seconds), 'm', 's');
  return two_units(std::llround(seconds / 60), 'h', 'm');
}

std::string format_size(std::uint64_t bytes) {
  const auto amount = static_cast<double>(bytes);
  for (const UnitScale& unit : size_units) {
    if (amount >= unit.scale) return concat(three_digits(amount / unit.scale), unit.name);
  }
  return concat(bytes, 'B');
}

}  // namespace coppice::detail
