// Hashes with xxHash, inlined so that a test binary needs no libxxhash and may hold its own.
#include "base/failure_id.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include "base/text.hpp"

namespace coppice::detail {

std::string content_hash(std::string_view bytes) {
  XXH128_canonical_t digest;
  XXH128_canonicalFromHash(&digest, XXH3_128bits(bytes.data(), bytes.size()));
  return to_hex({reinterpret_cast<const char*>(digest.digest), sizeof digest.digest});
}

std::string failure_hash(std::string_view target, std::string_view property, const Json& input) {
  return content_hash(concat(target, '\0', property, '\0', input.compact()));
}

std::string short_id(std::string_view hash) { return std::string(hash.substr(0, 10)); }

}  // namespace coppice::detail
