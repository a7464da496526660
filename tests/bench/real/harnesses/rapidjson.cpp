// What RapidJSON reads, it writes as text that reads again. Its strings are also tried as JSON pointers.
#include <rapidjson/document.h>
#include <rapidjson/pointer.h>
#include <rapidjson/prettywriter.h>

#include "../harness.hpp"

namespace json = rapidjson;

static void follow_pointers(const json::Document& document) {
  if (!document.IsArray()) return;
  for (const json::Value& item : document.GetArray()) {
    if (!item.IsString()) continue;
    const json::Pointer pointer(item.GetString(), item.GetStringLength());
    if (!pointer.IsValid()) continue;
    pointer.Get(document);
    json::StringBuffer fragment;
    pointer.StringifyUriFragment(fragment);
  }
}

void exercise(std::string_view data) {
  constexpr unsigned flags = json::kParseValidateEncodingFlag | json::kParseCommentsFlag |
                             json::kParseTrailingCommasFlag | json::kParseFullPrecisionFlag;
  json::Document document;
  if (document.Parse<flags>(data.data(), data.size()).HasParseError()) return;
  follow_pointers(document);
  json::StringBuffer text;
  json::PrettyWriter<json::StringBuffer> writer(text);
  writer.SetIndent(' ', 0);
  if (!document.Accept(writer)) return;
  json::Document again;
  assert(!again.Parse(text.GetString(), text.GetSize()).HasParseError());
  assert(again.GetType() == document.GetType());
}
