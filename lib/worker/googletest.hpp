// GoogleTest's assertions only print when they fail outside its tests, which would leave a property green.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace coppice::detail {

// Has them throw instead, if the program has GoogleTest.
void make_googletest_throw();

struct GoogleTestFailure {
  std::string file;
  int line = 0;
  std::string message;
};

// What an exception of this type and text says, if an assertion threw it.
std::optional<GoogleTestFailure> googletest_failure(std::string_view type, std::string_view what);

}  // namespace coppice::detail
