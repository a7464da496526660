// Types whose trees a person could not read, and their exact spellings.
#pragma once

#include <optional>

#include "base/json.hpp"
#include "value/spec.hpp"

namespace coppice::detail {

// Each gives nothing for a value that has no such spelling, or for a text that is none.
std::optional<std::string> time_to_text(const Spec& type, std::int64_t ticks);
std::optional<std::int64_t> time_from_text(const Spec& type, std::string_view text);
std::optional<std::string> wide_text_to_utf8(const Spec& type, const Node& units);
std::optional<Node> long_double_from_text(std::string_view text);

Node wide_text_from_utf8(const Spec& type, std::string_view text);
Json long_double_to_json(const Node& node);  // Of a finite one.

}  // namespace coppice::detail
