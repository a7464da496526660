#include "corpus/xml_text.hpp"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <utility>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

// Each of these moves what `xml` starts with to `text`, if that is of its sort.

bool take_cdata(std::string_view& xml, std::string& text) {
  constexpr std::string_view opening = "<![CDATA[";
  constexpr std::string_view closing = "]]>";
  if (!xml.starts_with(opening)) return false;
  const std::size_t end = std::min(xml.find(closing), xml.size());
  text += xml.substr(opening.size(), end - opening.size());
  xml.remove_prefix(std::min(end + closing.size(), xml.size()));
  return true;
}

bool take_named_escape(std::string_view& xml, std::string& text) {
  // The last two are CTest's, for the characters that JSON may hold and XML may not.
  constexpr std::pair<std::string_view, char32_t> escapes[] = {{"&amp;", '&'},
                                                               {"&lt;", '<'},
                                                               {"&gt;", '>'},
                                                               {"&quot;", '"'},
                                                               {"&apos;", '\''},
                                                               {"[NON-XML-CHAR-0xFFFE]", 0xFFFE},
                                                               {"[NON-XML-CHAR-0xFFFF]", 0xFFFF}};
  for (const auto& [escape, code_point] : escapes) {
    if (!xml.starts_with(escape)) continue;
    append_utf8(text, code_point);
    xml.remove_prefix(escape.size());
    return true;
  }
  return false;
}

bool take_numbered_escape(std::string_view& xml, std::string& text) {
  if (!xml.starts_with("&#")) return false;
  const bool is_hex = xml.starts_with("&#x");
  const char* const last = xml.data() + xml.size();
  std::uint32_t code_point = 0;
  const char* const end =
      std::from_chars(xml.data() + (is_hex ? 3 : 2), last, code_point, is_hex ? 16 : 10).ptr;
  if (end == last || *end != ';' || code_point == 0 || code_point > 0x10FFFF) return false;
  append_utf8(text, code_point);
  xml = {end + 1, last};
  return true;
}

}  // namespace

bool is_xml_report(std::string_view text) {
  constexpr std::string_view openings[] = {"<?xml", "<testsuite", "<testcase", "<system-out"};
  return std::ranges::any_of(openings,
                             [&](std::string_view opening) { return trimmed(text).starts_with(opening); });
}

std::string without_xml_escapes(std::string_view xml) {
  std::string text;
  while (!xml.empty()) {
    if (take_cdata(xml, text) || take_named_escape(xml, text) || take_numbered_escape(xml, text)) continue;
    const std::size_t plain = std::min(xml.find_first_of("<&[", 1), xml.size());
    text += xml.substr(0, plain);
    xml.remove_prefix(plain);
  }
  return text;
}

}  // namespace coppice::detail
