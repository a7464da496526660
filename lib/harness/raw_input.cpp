#include "harness/raw_input.hpp"

#include "base/example.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace coppice::detail {

std::string read_raw_input(const std::string& path) { return read_file(path, max_example_bytes / 4); }

Json harness_value(std::string_view bytes) {
  return Json::object({{harness_argument, Json::object({{"hex", to_hex(bytes)}})}});
}

}  // namespace coppice::detail
