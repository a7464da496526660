// As real/entry.cpp, without the probe: here a bug ends the run.
#include <cstddef>
#include <cstdint>

#include "../real/harness.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  constexpr std::size_t max_bytes = 4096;  // libFuzzer's default.
  exercise(std::string_view(reinterpret_cast<const char*>(data), size).substr(0, max_bytes));
  return 0;
}
