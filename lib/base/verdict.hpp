#pragma once

#include <cstdint>

namespace coppice::detail {

// What came of trying one input.
enum class Verdict : std::uint8_t {
  passed,
  failed,
  discarded,    // A filter or an assumption rejected it.
  stale,        // Its generator provably cannot make it any more.
  misfit,       // It does not load as the property's arguments.
  skipped,      // The property cannot be tested here.
  interrupted,  // It was not run to its end.
};

}  // namespace coppice::detail
