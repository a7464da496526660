// Hashes with xxHash, inlined so that a test binary needs no libxxhash and may hold its own.
#include "base/failure_id.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>

#include "base/text.hpp"

namespace coppice::detail {
namespace {

void write_canonical_string(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const std::size_t length = utf8_sequence_length(text);
    if (length == 0) {
      append_utf8(out, U'\uFFFD');  // As it reads back from a database.
    } else if (static_cast<unsigned char>(text[0]) < 0x20) {
      out += "\\u00" + to_hex(text.substr(0, 1));
    } else {
      if (text[0] == '"' || text[0] == '\\') out += '\\';
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  out += '"';
}

// Databases hold hashes of this form, so it must never change: JSON with no spaces, its keys in byte order,
// and only the escapes that it needs. Json::compact is free to escape more for the sake of terminals and
// logs.
void write_canonical(std::string& out, const Json& value) {
  if (value.is_string()) return write_canonical_string(out, value.text());
  if (value.is_array()) {
    out += '[';
    for (const Json& item : value.items()) {
      if (&item != value.items().data()) out += ',';
      write_canonical(out, item);
    }
    out += ']';
  } else if (value.is_object()) {
    std::vector<const Json::Member*> members;
    for (const Json::Member& member : value.members()) members.push_back(&member);
    std::ranges::sort(members, {}, &Json::Member::first);
    out += '{';
    for (const Json::Member* member : members) {
      if (member != members.front()) out += ',';
      write_canonical_string(out, member->first);
      write_canonical(out += ':', member->second);
    }
    out += '}';
  } else {
    out += value.compact();
  }
}

}  // namespace

std::string content_hash(std::string_view bytes) {
  XXH128_canonical_t digest;
  XXH128_canonicalFromHash(&digest, XXH3_128bits(bytes.data(), bytes.size()));
  return to_hex({reinterpret_cast<const char*>(digest.digest), sizeof digest.digest});
}

std::string failure_hash(std::string_view target, std::string_view property, const Json& input) {
  std::string text = concat(target, '\0', property, '\0');
  write_canonical(text, input);
  return content_hash(text);
}

std::string short_id(std::string_view hash) { return std::string(hash.substr(0, 10)); }

}  // namespace coppice::detail
