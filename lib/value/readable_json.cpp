#include "value/readable_json.hpp"

#include <array>
#include <cfloat>
#include <chrono>
#include <clocale>
#include <cmath>
#include <cstdio>
#include <cstdlib>

#include "base/text.hpp"
#include "tree/nodes.hpp"

namespace coppice::detail {
namespace {

constexpr std::int64_t seconds_in_a_day = 86'400;
constexpr std::int64_t first_second = -62'167'219'200;  // Of the year 0.
constexpr std::int64_t last_second = 253'402'300'799;   // Of the year 9999.

constexpr int further_bits = std::min(LDBL_MANT_DIG - DBL_MANT_DIG, 63);

__int128_t floor_divided(__int128_t number, std::int64_t divisor) {
  return number / divisor - (number % divisor < 0 ? 1 : 0);
}

// The decimals that a tick needs, if any number of them is exact.
std::optional<std::size_t> decimals_of(const Spec& type) {
  const std::string digits = std::to_string(type.tick_denominator);
  if (digits[0] != '1' || digits.find_first_not_of('0', 1) != std::string::npos) return std::nullopt;
  return digits.size() - 1;
}

// Numbers in this scope have a decimal point, whatever locale the user has set.
class ClassicLocale {
 public:
  ClassicLocale() : before_(uselocale(classic())) {}
  ClassicLocale(const ClassicLocale&) = delete;
  ~ClassicLocale() { uselocale(before_); }

 private:
  static locale_t classic() {
    static const locale_t locale = newlocale(LC_ALL_MASK, "C", nullptr);
    return locale;
  }

  locale_t before_;
};

// Mostly absent, so that most values are those of a double.
const Spec& seldom(std::int64_t low, std::int64_t high, std::uint64_t odds) {
  Spec& number = *new_type_spec();
  define_integer(number, 64, true, static_cast<std::uint64_t>(low), static_cast<std::uint64_t>(high));
  Spec& choice = *new_type_spec();
  define_optional(choice, number);
  choice.values = {odds, 1};
  return choice;
}

std::int64_t number_in(const Node& seldom) {
  return seldom.count == 0 ? 0 : static_cast<std::int64_t>(seldom.items->bits);
}

Node seldom_node(std::int64_t number) {
  return number == 0 ? choice_node(0, list_of({}))
                     : choice_node(1, scalar_node(static_cast<std::uint64_t>(number)));
}

}  // namespace

std::optional<std::string> time_to_text(const Spec& type, std::int64_t ticks) {
  const std::optional<std::size_t> decimals = decimals_of(type);
  const __int128_t fractions = __int128_t{ticks} * type.tick_numerator;
  const __int128_t seconds = floor_divided(fractions, type.tick_denominator);
  if (!decimals || seconds < first_second || seconds > last_second) return std::nullopt;
  const auto day = static_cast<int>(floor_divided(seconds, seconds_in_a_day));
  const auto second = static_cast<int>(seconds - __int128_t{day} * seconds_in_a_day);
  const std::chrono::year_month_day date{std::chrono::sys_days(std::chrono::days(day))};
  std::array<char, 64> text{};
  std::snprintf(text.data(), text.size(), "%04d-%02u-%02uT%02d:%02d:%02d", static_cast<int>(date.year()),
                static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), second / 3600,
                second / 60 % 60, second % 60);
  const auto fraction = static_cast<std::uint64_t>(fractions - seconds * type.tick_denominator);
  if (fraction == 0) return concat(text.data(), 'Z');
  const std::string digits = std::to_string(fraction);
  return concat(text.data(), '.', std::string(*decimals - digits.size(), '0'), digits, 'Z');
}

std::optional<std::int64_t> time_from_text(const Spec& type, std::string_view text) {
  constexpr std::string_view form = "0000-00-00T00:00:00";
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  const auto fits = [&](char letter, char wanted) {
    return wanted == '0' ? is_digit(letter) : letter == wanted;
  };
  const std::optional<std::size_t> decimals = decimals_of(type);
  if (!decimals || !text.ends_with('Z') || !std::ranges::equal(text.substr(0, form.size()), form, fits))
    return std::nullopt;
  std::string fraction(text.substr(form.size(), text.size() - form.size() - 1));
  if (!fraction.empty() && fraction[0] != '.') return std::nullopt;
  fraction.erase(0, 1).erase(fraction.find_last_not_of('0') + 1);
  if (fraction.size() > *decimals || !std::ranges::all_of(fraction, is_digit)) return std::nullopt;
  fraction.resize(*decimals, '0');

  const auto field = [&](std::size_t at, std::size_t digits) {
    return std::stoi(std::string(text.substr(at, digits)));
  };
  const std::chrono::year_month_day date = std::chrono::year(field(0, 4)) / field(5, 2) / field(8, 2);
  if (!date.ok() || field(11, 2) > 23 || field(14, 2) > 59 || field(17, 2) > 59) return std::nullopt;
  const std::int64_t seconds = std::chrono::sys_days(date).time_since_epoch().count() * seconds_in_a_day +
                               field(11, 2) * 3600 + field(14, 2) * 60 + field(17, 2);
  const __int128_t fractions =
      __int128_t{seconds} * type.tick_denominator + std::stoll(concat('0', fraction));
  const __int128_t ticks = fractions / type.tick_numerator;
  if (fractions % type.tick_numerator != 0 || ticks < INT64_MIN || ticks > INT64_MAX) return std::nullopt;
  return static_cast<std::int64_t>(ticks);
}

std::optional<std::string> wide_text_to_utf8(const Spec& type, const Node& units) {
  const unsigned width = type.parts[0]->width;
  std::string text;
  for (std::size_t i = 0; i < units.count; ++i) {
    std::uint64_t code = units.items[i].bits;
    if (width == 16 && code >> 10 == 0xd800 >> 10 && i + 1 < units.count &&
        units.items[i + 1].bits >> 10 == 0xdc00 >> 10)
      code = 0x10000 + ((code & 0x3ff) << 10 | (units.items[++i].bits & 0x3ff));
    if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff)) return std::nullopt;
    width == 8 ? text.push_back(static_cast<char>(code)) : append_utf8(text, static_cast<char32_t>(code));
  }
  return is_utf8(text) ? std::optional(text) : std::nullopt;
}

Node wide_text_from_utf8(const Spec& type, std::string_view text) {
  const unsigned width = type.parts[0]->width;
  std::vector<Node> units;
  while (!text.empty()) {
    const std::size_t length = width == 8 ? 1 : std::max<std::size_t>(1, utf8_sequence_length(text));
    const std::uint64_t code = length == 1 ? static_cast<std::uint8_t>(text[0]) : first_code_point(text);
    const bool is_pair = width == 16 && code >= 0x10000;
    if (is_pair) units.push_back(scalar_node(0xd800 + ((code - 0x10000) >> 10)));
    units.push_back(scalar_node(is_pair ? 0xdc00 + (code & 0x3ff) : code));
    text.remove_prefix(length);
  }
  return list_of(units);
}

void define_long_double(Spec& spec) {
  define_record(spec, Style::wide_float);
  add_part(spec, type_spec<double>());
  add_part(spec, seldom(0, INT64_MAX >> (63 - further_bits), 2));
  add_part(spec, seldom(LDBL_MIN_EXP - LDBL_MANT_DIG, LDBL_MAX_EXP, 7));
}

long double read_long_double(const Node& node) {
  const long double head = Type<double>::read(node.items[0]);
  if (!std::isfinite(head) || head == 0) return head;
  const long double tail = std::ldexp(static_cast<long double>(number_in(node.items[1])),
                                      std::ilogb(head) - (DBL_MANT_DIG - 1) - further_bits);
  return std::ldexp(head + std::copysign(tail, head), static_cast<int>(number_in(node.items[2])));
}

Node write_long_double(long double value) {
  if (!std::isfinite(value) || value == 0)
    return list_of({write_value(static_cast<double>(value)), seldom_node(0), seldom_node(0)});
  const int exponent = std::ilogb(value);
  const int further = exponent >= DBL_MIN_EXP - 1 && exponent < DBL_MAX_EXP ? 0 : exponent;
  const long double mantissa = std::ldexp(value, DBL_MANT_DIG - 1 - exponent);
  const long double whole = std::trunc(mantissa);
  return list_of(
      {write_value(static_cast<double>(std::ldexp(whole, exponent - further - (DBL_MANT_DIG - 1)))),
       seldom_node(static_cast<std::int64_t>(std::ldexp(std::abs(mantissa - whole), further_bits))),
       seldom_node(further)});
}

std::optional<Node> long_double_from_text(std::string_view text) {
  const ClassicLocale classic;
  const std::string terminated(text);
  char* end = nullptr;
  const long double value = std::strtold(terminated.c_str(), &end);
  if (text.empty() || end != terminated.c_str() + text.size() || !std::isfinite(value)) return std::nullopt;
  return write_long_double(value);
}

// A string where a reader that holds every number as a double would round it.
Json long_double_to_json(const Node& node) {
  const ClassicLocale classic;
  const long double value = read_long_double(node);
  std::array<char, 64> text{};
  int digits = std::fpclassify(value) == FP_SUBNORMAL ? 1 : DBL_DIG;
  do {
    std::snprintf(text.data(), text.size(), "%.*Lg", digits, value);
  } while (std::strtold(text.data(), nullptr) != value && ++digits <= LDBL_DECIMAL_DIG);
  const std::string spelling = text.data();
  if (digits > DBL_DIG || number_in(node.items[2]) != 0) return spelling;
  return Json::number(spelling.find_first_of(".e") == std::string::npos ? spelling + ".0" : spelling);
}

}  // namespace coppice::detail
