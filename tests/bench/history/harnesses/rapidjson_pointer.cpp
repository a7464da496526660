// Each line is an operation and a JSON pointer into one document. A pointer survives both its written forms.
#include <rapidjson/pointer.h>
#include <rapidjson/stringbuffer.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <string>

#include "../../real/harness.hpp"

namespace json = rapidjson;

static void check_written_forms(const json::Pointer& pointer) {
  json::StringBuffer plain;
  json::StringBuffer fragment;
  assert(pointer.Stringify(plain) && pointer.StringifyUriFragment(fragment));
  assert(json::Pointer(plain.GetString(), plain.GetSize()) == pointer);
  assert(json::Pointer(fragment.GetString(), fragment.GetSize()) == pointer);
}

// Setting a large index fills an array, "-" names no element afterwards, and a lookup stops at a zero byte.
static bool can_be_set(const json::Pointer::Token& token) {
  constexpr json::SizeType max_index = 64;
  return (token.index == json::kPointerInvalidIndex || token.index <= max_index) &&
         std::strcmp(token.name, "-") != 0 && std::strlen(token.name) == token.length;
}

static void perform(char operation, const std::string& text, json::Document& document) {
  const json::Pointer pointer(text.c_str(), text.size());
  if (!pointer.IsValid()) return;
  check_written_forms(pointer);
  const bool was_there = pointer.Get(document) != nullptr;
  if (operation % 2 == 0) {
    assert(pointer.Erase(document) == (was_there && pointer.GetTokenCount() > 0));
  } else if (std::ranges::all_of(std::span(pointer.GetTokens(), pointer.GetTokenCount()), can_be_set)) {
    const json::Value& value = pointer.Set(document, 1);
    assert(pointer.Get(document) == &value);
  }
}

void exercise(std::string_view data) {
  constexpr std::size_t max_bytes = 256;
  data = data.substr(0, max_bytes);
  // It trusts its text to be UTF-8. Percent signs reach the rest of Unicode.
  if (std::ranges::any_of(data, [](unsigned char c) { return c >= 0x80; })) return;
  json::Document document;
  while (!data.empty()) {
    const std::string_view line = data.substr(0, data.find('\n'));
    if (!line.empty()) perform(line[0], std::string(line.substr(1)), document);
    data.remove_prefix(std::min(line.size() + 1, data.size()));
  }
}
