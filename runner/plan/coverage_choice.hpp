// Turns the name of a kind of coverage into what a session needs.
#pragma once

#include <string>
#include <vector>

#include "session/session.hpp"

namespace coppice::detail {

struct CoverageChoice {
  std::string kind;  // What was chosen, so never "auto". Two kinds together read "pc-guard+breakpoints".
  std::vector<std::string> notes{};  // Printable, as are the warnings.
  std::vector<std::string> warnings{};
};

std::vector<std::string> coverage_names();

// Sets the coverage of `options`, and disassembles nothing unless there will be a search. Throws Error for a
// kind that is named but unavailable.
CoverageChoice choose_coverage(const std::string& name, const TestBinary& binary, SessionOptions& options,
                               bool will_search);

}  // namespace coppice::detail
