#pragma once

#include <cstdint>

namespace coppice::detail {

enum ExitStatus : std::uint8_t {
  exit_passed = 0,
  exit_failed = 1,
  exit_error = 2,
  exit_trace_lost = 3,
  exit_skipped = 77,  // As add_property_test tells CTest.
  exit_interrupted = 130,
};

}  // namespace coppice::detail
