// Reads a document in any of nlohmann_json's six formats.
#pragma once

#include <cstdint>
#include <vector>

constexpr int format_count = 6;

// How many containers were still open at the end of a document that was accepted. Otherwise zero.
int unclosed_containers(int format, const std::vector<std::uint8_t>& document);
