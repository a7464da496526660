// A failure is named by its value, so it has the same ID on every machine.
#pragma once

#include <string>
#include <string_view>

#include "base/json.hpp"

namespace coppice::detail {

std::string content_hash(std::string_view bytes);  // XXH3-128, as 32 hex digits.

std::string failure_hash(std::string_view target, std::string_view property, const Json& input);

std::string short_id(std::string_view hash);  // The prefix that is printed.

}  // namespace coppice::detail
