// Puts text into HTML, and takes it out again.
#pragma once

#include <string>
#include <string_view>

namespace html {

std::string escape(std::string_view text);
std::string unescape(std::string_view markup);

}  // namespace html
