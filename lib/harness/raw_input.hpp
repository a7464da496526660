// A harness's input as raw bytes and as a value.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "base/json.hpp"

namespace coppice::detail {

// Checked-in examples hold both names.
inline constexpr char harness_property[] = "harness";
inline constexpr char harness_argument[] = "data";

// Throws Error, also for a file that would not fit in an example.
std::string read_raw_input(const std::string& path);

Json harness_value(std::string_view bytes);

}  // namespace coppice::detail
