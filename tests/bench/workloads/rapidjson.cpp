// RapidJSON's reader, with its optional syntax and checks switched on.
#include "workload.hpp"

// A failed assertion must not end a search that is measured for its coverage.
struct FailedAssertion {};
#define RAPIDJSON_ASSERT(condition) ((condition) ? void() : throw FailedAssertion())

#include <rapidjson/document.h>

void exercise(std::string_view data) {
  // Not kParseFullPrecisionFlag: with it, RapidJSON 1.1.0 crashes on a fraction with 900 leading zeros.
  constexpr unsigned flags = rapidjson::kParseValidateEncodingFlag | rapidjson::kParseCommentsFlag |
                             rapidjson::kParseTrailingCommasFlag | rapidjson::kParseNanAndInfFlag;
  try {
    rapidjson::Document().Parse<flags>(data.data(), data.size());
  } catch (const FailedAssertion&) {
    // Counts as a rejected input.
  }
}
