// Turns a failure into a checked-in example.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/example.hpp"
#include "base/rename.hpp"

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

// The distinct examples printed in a log, each with its target and property. Lines may carry any prefix and
// colours, or be in a JUnit file. Throws Error when the log tells of a failure that cannot be recovered.
std::vector<Example> examples_in_log(std::string_view log);

// Throws Error unless it can be the name of a folder or a file.
void require_plain_name(std::string_view name, std::string_view role);

// Returns whether the file had the key. Throws Error, and leaves it as it was, if it has comments.
bool rename_in_example(const std::string& path, const Rename& rename);

}  // namespace coppice::detail
