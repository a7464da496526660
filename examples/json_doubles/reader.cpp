#include <rapidjson/document.h>

#include <stdexcept>

#include "prices.hpp"

#ifdef FULL_PRECISION
constexpr unsigned parse_flags = rapidjson::kParseFullPrecisionFlag;
#else
constexpr unsigned parse_flags = rapidjson::kParseDefaultFlags;
#endif

double read_price(const std::string& json) {
  rapidjson::Document document;
  document.Parse<parse_flags>(json.c_str());
  if (document.HasParseError() || !document.IsNumber()) throw std::invalid_argument("not a price: " + json);
  return document.GetDouble();
}
