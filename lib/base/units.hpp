// Durations, sizes and counts as people write them.
#pragma once

#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

namespace coppice::detail {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

// All throw Error. `origin` is the flag, variable or option that the text came from.
Seconds parse_duration(std::string_view text, std::string_view origin);     // 500ms, 10s, 1h30m, 2.5
std::uint64_t parse_size(std::string_view text, std::string_view origin);   // 512M, 2G, 2GiB, 4096
std::uint64_t parse_count(std::string_view text, std::string_view origin);  // 1000

std::string format_duration(Seconds duration);  // "12ms", "1.5s", "2m10s"
std::string format_size(std::uint64_t bytes);   // "512M", "2G"

}  // namespace coppice::detail
