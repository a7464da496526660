// A workload defines one `exercise`. The files in entries/ call it for Coppice and for libFuzzer alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

void exercise(std::uint32_t a, std::uint32_t b);
void exercise(std::string_view data);

// Both tools get libFuzzer's default length limit, which also keeps recursive readers within the stack.
inline void exercise_prefix(std::string_view data) {
  constexpr std::size_t max_bytes = 4096;
  exercise(data.substr(0, max_bytes));
}
