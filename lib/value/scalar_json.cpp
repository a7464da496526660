#include "value/scalar_json.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "base/text.hpp"
#include "tree/nodes.hpp"
#include "tree/scalars.hpp"
#include "value/readable_json.hpp"

namespace coppice::detail {
namespace {

// Beyond this, readers that hold every number as a double would round it.
constexpr std::uint64_t largest_json_integer = std::uint64_t{1} << 53;

struct Whole {
  __uint128_t magnitude = 0;
  bool negative = false;
};

std::string whole_text(Whole whole) {
  std::string text;
  for (__uint128_t rest = whole.magnitude; rest > 0 || text.empty(); rest /= 10) {
    text.insert(0, 1, static_cast<char>('0' + rest % 10));
  }
  return whole.negative && whole.magnitude > 0 ? concat('-', text) : text;
}

Json whole_to_json(Whole whole) {
  return whole.magnitude > largest_json_integer ? Json(whole_text(whole)) : Json::number(whole_text(whole));
}

Json integer_to_json(const Spec& type, std::uint64_t bits) {
  // So that a value has one spelling, whichever sign `char` has.
  const bool is_signed = type.is_signed || type.style == Style::character;
  bits = extend(bits, type.width, is_signed);
  const bool negative = is_signed && static_cast<std::int64_t>(bits) < 0;
  if (type.style == Style::time && (is_signed || bits <= INT64_MAX)) {
    if (const std::optional<std::string> text = time_to_text(type, static_cast<std::int64_t>(bits)))
      return *text;
  }
  return whole_to_json({negative ? -bits : bits, negative});
}

std::string excerpt(const Json& json) {
  const std::string text = json.compact();
  return text.size() <= 60 ? text : json.kind_name();
}

std::string_view number_text(const Json& json, std::string_view wanted) {
  if (!json.is_number() && !json.is_string())
    throw Error(concat("expected ", wanted, ", found ", excerpt(json)));
  std::string_view text = json.is_number() ? json.spelling() : json.text();
  while (text.starts_with(' ') || text.starts_with('+')) text.remove_prefix(1);
  while (text.ends_with(' ')) text.remove_suffix(1);
  return text;
}

// Decimal digits with an optional point and exponent, if they come to a whole number. No float is involved.
Whole parse_whole(const Json& json) {
  std::string_view text = number_text(json, "an integer");
  Whole whole;
  whole.negative = text.starts_with('-');
  text.remove_prefix(whole.negative ? 1 : 0);
  long exponent = 0;
  bool valid = true;
  if (const std::size_t mark = text.find_first_of("eE"); mark != std::string_view::npos) {
    const std::string_view digits = text.substr(mark + (text.substr(mark + 1).starts_with('+') ? 2 : 1));
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), exponent);
    valid = error == std::errc() && end == digits.end() && exponent > -100'000 && exponent < 100'000;
    text = text.substr(0, mark);
  }
  std::string digits(text);
  if (const std::size_t point = digits.find('.'); point != std::string::npos) {
    // In a string, "1.000" may as well be a thousand.
    valid = valid && !(json.is_string() && digits.size() - point == 4);
    exponent -= static_cast<long>(digits.erase(point, 1).size() - point);
  }
  valid = valid && !digits.empty() && digits.find_first_not_of("0123456789") == std::string::npos;
  for (; exponent < 0 && digits.ends_with('0'); ++exponent) digits.pop_back();
  if (!valid || (exponent < 0 && !digits.empty()))
    throw Error(concat("expected an integer, found ", excerpt(json)));
  digits.append(static_cast<std::size_t>(std::max(exponent, 0L)), '0');
  for (const char digit : digits) {
    if (__builtin_mul_overflow(whole.magnitude, 10U, &whole.magnitude) ||
        __builtin_add_overflow(whole.magnitude, static_cast<unsigned>(digit - '0'), &whole.magnitude)) {
      throw Error(concat(excerpt(json), " is too large for any integer type"));
    }
  }
  whole.negative = whole.negative && whole.magnitude > 0;
  return whole;
}

Whole whole_from_json(const Json& json, unsigned width, bool is_signed) {
  const Whole whole = parse_whole(json);
  const __uint128_t highest = ~__uint128_t{0} >> (128 - width + (is_signed ? 1 : 0));
  const __uint128_t lowest = is_signed ? highest + 1 : 0;
  if (whole.magnitude > (whole.negative ? lowest : highest)) {
    throw Error(concat(excerpt(json), " does not fit its type, which holds ", whole_text({lowest, true}),
                       " to ", whole_text({highest, false})));
  }
  return whole;
}

std::uint64_t integer_from_json(const Spec& type, const Json& json) {
  if (type.style == Style::character && json.is_string() && json.text().size() == 1) {
    const char letter = json.text()[0];
    if (letter >= '0' && letter <= '9')
      throw Error(concat(excerpt(json), " could be a digit or a number; write the character's code"));
    return static_cast<std::uint64_t>(letter);
  }
  if (type.style == Style::time && json.is_string() && json.text().find(':') != std::string::npos) {
    const std::optional<std::int64_t> ticks = time_from_text(type, json.text());
    if (ticks && (type.is_signed || *ticks >= 0) && in_range(type, static_cast<std::uint64_t>(*ticks)))
      return static_cast<std::uint64_t>(*ticks);
    throw Error(
        concat(excerpt(json), R"( is no time of its type; write one in UTC, as "2024-02-29T12:00:00Z")"));
  }
  const bool is_signed = is_letter(type) ? parse_whole(json).negative : type.is_signed;
  const Whole whole = whole_from_json(json, type.width, is_signed);
  return extend(static_cast<std::uint64_t>(whole.negative ? -whole.magnitude : whole.magnitude), type.width,
                type.is_signed);
}

Json float_to_json(const Spec& type, std::uint64_t bits) {
  const double value = float_value(type, bits);
  if (std::isinf(value)) return value > 0 ? "inf" : "-inf";
  std::array<char, 40> buffer{};
  char* const first = buffer.data();
  if (std::isnan(value)) {
    return concat("nan:0x",
                  std::string_view(first, std::to_chars(first, first + buffer.size(), bits, 16).ptr));
  }
  const std::string text(
      first, type.width == 32 ? std::to_chars(first, first + buffer.size(), static_cast<float>(value)).ptr
                              : std::to_chars(first, first + buffer.size(), value).ptr);
  return Json::number(text.find_first_of(".e") == std::string::npos ? text + ".0" : text);
}

template <class Float>
bool parse_float(std::string_view text, const Spec& type, std::uint64_t& bits) {
  const std::optional<Float> value = number_spelt_by<Float>(text);
  bits = float_bits(type, value.value_or(0));
  return value.has_value();
}

std::uint64_t float_from_json(const Spec& type, const Json& json) {
  const std::string_view text = number_text(json, "a number");
  constexpr std::string_view nan_prefix = "nan:0x";
  std::uint64_t bits = 0;
  bool valid = false;
  if (equal_ignoring_case(text.substr(0, nan_prefix.size()), nan_prefix)) {
    const auto [end, error] = std::from_chars(text.begin() + nan_prefix.size(), text.end(), bits, 16);
    valid = error == std::errc() && end == text.end() && bits == extend(bits, type.width, false) &&
            std::isnan(float_value(type, bits));
  } else {
    valid = type.width == 32 ? parse_float<float>(text, type, bits) : parse_float<double>(text, type, bits);
  }
  if (!valid) throw Error(concat(excerpt(json), " is no value of a ", type.width == 32 ? "float" : "double"));
  return bits;
}

Json enumerator_to_json(const Spec& type, std::uint64_t bits) {
  if (type.style == Style::boolean) return bits != 0;
  const auto found = std::ranges::find(type.values, bits);
  return found == type.values.end() ? integer_to_json(type, bits)
                                    : Json(type.names[static_cast<std::size_t>(found - type.values.begin())]);
}

std::uint64_t boolean_from_json(const Json& json) {
  if (json.kind() == Json::Kind::boolean) return json.as_bool() ? 1 : 0;
  const std::string_view text = number_text(json, "true or false");
  if (text == "1" || equal_ignoring_case(text, "true")) return 1;
  if (text == "0" || equal_ignoring_case(text, "false")) return 0;
  throw Error(concat("expected true or false, found ", excerpt(json)));
}

std::uint64_t enumerator_from_json(const Spec& type, const Json& json) {
  if (type.style == Style::boolean) return boolean_from_json(json);
  const std::string_view name = number_text(json, "an enumerator's name");
  if (name.find_first_of("-0123456789") == 0) return integer_from_json(type, json);
  std::vector<std::uint64_t> matches;
  for (std::size_t i = 0; i < type.names.size(); ++i) {
    if (type.names[i] == name) return type.values[i];
    if (equal_ignoring_case(type.names[i], name)) matches.push_back(type.values[i]);
  }
  if (matches.size() == 1) return matches[0];
  throw Error(concat(excerpt(json), matches.empty() ? " is not one of " : " could be more than one of ",
                     join(type.names, ", ")));
}

Node bytes_from_json(const Json& json) {
  if (json.is_string()) return bytes_node(json.text());
  if (json.is_array()) {
    std::string bytes;
    for (const Json& item : json.items())
      bytes += static_cast<char>(whole_from_json(item, 8, false).magnitude);
    return bytes_node(bytes);
  }
  const Json* hex = json.find("hex");
  if (hex == nullptr || json.members().size() != 1 || !hex->is_string()) {
    throw Error(concat(R"(expected a string or {"hex": "..."}, found )", excerpt(json)));
  }
  const std::optional<std::string> bytes = from_hex(hex->text());
  if (!bytes) throw Error("\"hex\" needs two hexadecimal digits for each byte");
  return bytes_node(*bytes);
}

Json wide_text_to_json(const Spec& type, const Node& node) {
  if (const std::optional<std::string> text = wide_text_to_utf8(type, node)) return *text;
  Json units = Json::array();
  for (const Node& unit : children(node)) units.push(extend(unit.bits, type.parts[0]->width, false));
  return units;
}

Node wide_text_from_json(const Spec& type, const Json& json) {
  if (json.is_string()) return wide_text_from_utf8(type, json.text());
  if (!json.is_array())
    throw Error(concat("expected a string or an array of code units, found ", excerpt(json)));
  std::vector<Node> units;
  for (const Json& unit : json.items()) units.push_back(scalar_node(integer_from_json(*type.parts[0], unit)));
  return list_of(units);
}

Json wide_float_to_json(const Spec& type, const Node& node) {
  const Node value = write_long_double(read_long_double(node));
  return std::isfinite(Type<double>::read(*value.items)) ? long_double_to_json(value)
                                                         : float_to_json(*type.parts[0], value.items->bits);
}

Node wide_float_from_json(const Spec& type, const Json& json) {
  if (const std::optional<Node> finite = long_double_from_text(number_text(json, "a number"))) return *finite;
  return write_long_double(std::bit_cast<double>(float_from_json(*type.parts[0], json)));
}

}  // namespace

Json leaf_to_json(const Spec& type, const Node& node) {
  switch (type.kind) {
    case Kind::integer: return integer_to_json(type, node.bits);
    case Kind::floating: return float_to_json(type, node.bits);
    case Kind::enumeration: return enumerator_to_json(type, node.bits);
    case Kind::bytes:
      if (type.style != Style::plain && is_utf8(bytes_of(node))) return bytes_of(node);
      return Json::object({{"hex", to_hex(bytes_of(node))}});
    case Kind::sequence: return wide_text_to_json(type, node);
    default:
      if (type.style == Style::wide_float) return wide_float_to_json(type, node);
      return whole_to_json({__uint128_t{node.items[0].bits} << 64 | node.items[1].bits,
                            node.count == 3 && node.items[2].bits != 0});
  }
}

Node leaf_from_json(const Spec& type, const Json& json) {
  switch (type.kind) {
    case Kind::integer: return scalar_node(integer_from_json(type, json));
    case Kind::floating: return scalar_node(float_from_json(type, json));
    case Kind::enumeration: return scalar_node(enumerator_from_json(type, json));
    case Kind::bytes: return bytes_from_json(json);
    case Kind::sequence: return wide_text_from_json(type, json);
    default: {
      if (type.style == Style::wide_float) return wide_float_from_json(type, json);
      const Whole whole = whole_from_json(json, 128, type.parts.size() == 3);
      const Node items[] = {scalar_node(static_cast<std::uint64_t>(whole.magnitude >> 64)),
                            scalar_node(static_cast<std::uint64_t>(whole.magnitude)),
                            scalar_node(whole.negative ? 1 : 0)};
      return list_of({items, type.parts.size()});
    }
  }
}

}  // namespace coppice::detail
