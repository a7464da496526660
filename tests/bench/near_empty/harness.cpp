#include <cstring>

#include "near_empty.hpp"

// Cheaper than FuzzedDataProvider, so that libFuzzer's own cost is what is measured.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::uint32_t pair[2];
  if (size < sizeof pair) return 0;
  std::memcpy(pair, data, sizeof pair);
  exercise(pair[0], pair[1]);
  return 0;
}
