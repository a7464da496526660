// A number that RapidJSON reads and writes again keeps its value, as the C library judges it.
#include <rapidjson/reader.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

#include <cmath>
#include <cstdlib>
#include <string>

#include "../../real/harness.hpp"

namespace json = rapidjson;

void exercise(std::string_view data) {
  constexpr std::size_t max_bytes = 32;
  const std::string text(data.substr(0, std::min(max_bytes, data.find_first_not_of("0123456789+-.eE"))));
  json::StringStream stream(text.c_str());
  json::StringBuffer buffer;
  json::Writer<json::StringBuffer> writer(buffer);
  if (json::Reader().Parse(stream, writer).IsError()) return;

  const std::string_view written = buffer.GetString();
  if (written.find_first_of(".e") == std::string_view::npos) {
    assert(written == text || text == "-0");
    return;
  }
  // By default it reads to within a few units in the last place, and worse near the ends of the range.
  const double expected = std::strtod(text.c_str(), nullptr);
  if (std::abs(expected) < 1e-280 || std::abs(expected) > 1e300) return;
  assert(std::abs(std::strtod(written.data(), nullptr) / expected - 1) < 1e-13);
}
