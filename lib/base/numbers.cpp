#include "base/numbers.hpp"

#include <cerrno>
#include <cmath>
#include <cstdlib>
#include <string>

#include "coppice/detail/scopes.hpp"

namespace coppice::detail {
namespace {

template <class Float>
std::optional<Float> float_in(std::string_view text, Float (*convert)(const char*, char**)) {
  const EngineScope scope;  // For its locale and its rounding.
  if (text.empty() || text.find_first_of(" \t\n\v\f\r+") == 0 || text.find_first_of("xX") != text.npos)
    return std::nullopt;
  const std::string terminated(text);
  char* end = nullptr;
  errno = 0;
  const Float value = convert(terminated.c_str(), &end);
  const bool is_out_of_range = errno == ERANGE && (value == 0 || std::isinf(value));
  return end == terminated.data() + terminated.size() && !is_out_of_range ? std::optional(value)
                                                                          : std::nullopt;
}

}  // namespace

template <>
std::optional<float> number_spelt_by(std::string_view text) {
  return float_in(text, std::strtof);
}

template <>
std::optional<double> number_spelt_by(std::string_view text) {
  return float_in(text, std::strtod);
}

}  // namespace coppice::detail
