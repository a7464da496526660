// Turns a failure into a checked-in example.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/example.hpp"

namespace coppice::detail {

struct Promotion {
  enum class Effect : std::uint8_t {
    written,
    amended,    // An example with this input was there, and gained the trace or the `known` reason.
    unchanged,  // It was there and had nothing to gain.
  };

  Effect effect = Effect::written;
  std::string path;
};

// Writes <root>/<target>/<property>/<name>.json atomically; an empty `name` stands for the failure's ID.
// Throws Error when a different example has that name, or when a name would leave its folder.
Promotion promote_example(const std::string& root, const Example& example, std::string_view name = {});

// The distinct examples printed in a log, each with its target and property. Lines may carry CTest's test
// numbers, timestamps, colours and indentation, or be in a JUnit file. Throws Error for an example that is
// cut off or altered.
std::vector<Example> examples_in_log(std::string_view log);

}  // namespace coppice::detail
