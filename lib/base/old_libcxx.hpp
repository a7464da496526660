// Before release 16, libc++ has no algorithms in std::ranges. The build then puts this before each source.
#pragma once

#include <version>

#if _LIBCPP_VERSION < 16000
#if !__has_include(<range/v3/algorithm.hpp>)
#error "With libc++ before 16, Coppice needs range-v3: install librange-v3-dev, or a newer libc++."
#endif
#include <range/v3/algorithm.hpp>

namespace std::ranges {  // NOLINT(cert-dcl58-cpp)
using namespace ::ranges::cpp20;
}
#endif
