#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace coppice::detail {

// The number that all of the text spells, by the rules of std::from_chars.
template <class Number>
std::optional<Number> number_spelt_by(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

// libc++ has std::from_chars for these only from release 20.
template <>
std::optional<float> number_spelt_by(std::string_view text);
template <>
std::optional<double> number_spelt_by(std::string_view text);

}  // namespace coppice::detail
