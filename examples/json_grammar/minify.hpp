#pragma once

#include <optional>
#include <string>
#include <string_view>

// The same JSON without its white space. Nothing if it cannot be read.
std::optional<std::string> minify(std::string_view json);
