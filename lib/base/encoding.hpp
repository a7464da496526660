// Text as editors and shells save it.
#pragma once

#include <string>
#include <string_view>

namespace coppice::detail {

// Converts UTF-16 and UTF-32 that open with a byte-order mark, and drops the mark. Other bytes pass as they
// are. Throws Error for wide text that is damaged.
std::string to_utf8(std::string_view bytes);

}  // namespace coppice::detail
