#pragma once

#include <algorithm>
#include <array>
#include <string_view>

namespace coppice::detail {

// Of Coppice, the compiler or a test framework, wherever they are kept.
inline bool is_framework_file(std::string_view path) {
  constexpr std::array parts{"/include/coppice/", "/coppice-generated/", "/include/c++/",   "/lib/clang/",
                             "/lib/gcc/",         "/boost/test/",        "/include/gtest/", "/include/gmock/",
                             "/catch2/",          "/catch.hpp",          "/doctest.h"};
  return std::ranges::any_of(parts, [&](const char* part) { return path.find(part) != path.npos; });
}

}  // namespace coppice::detail
