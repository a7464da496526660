// Inputs that hold a given text, such as a sample file's.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tree/shape.hpp"

namespace coppice::detail {

struct Sown {
  std::vector<Node> trees;  // One for each string that can be the text. Their other parts are the simplest.
  std::string misfit;       // If there are strings and none can: why not.
};

Sown sow(std::string_view text, const Shape& shape);

}  // namespace coppice::detail
