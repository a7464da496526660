#pragma once

#include <stdexcept>

namespace coppice::detail {

// The test cannot be run as written (exit status 2). The message names the cause and the remedy.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Set-up found that the property cannot be tested here.
class Skipped : public Error {
 public:
  using Error::Error;
};

}  // namespace coppice::detail
