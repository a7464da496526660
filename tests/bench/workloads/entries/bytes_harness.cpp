#include "../workload.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  exercise_prefix({reinterpret_cast<const char*>(data), size});
  return 0;
}
