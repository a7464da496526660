// For the commands that take a test binary and work on all its properties, or on one.
#pragma once

#include <vector>

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/system/command.hpp"
#include "session/test_binary.hpp"

namespace coppice::detail {

inline std::vector<Parameter> property_parameters() {
  return {{"test-binary", "", "A program made by add_property_test", Parameter::Count::required},
          {"--property", "NAME", "Only this property"}};
}

inline std::vector<PropertyInfo> chosen_properties(const Arguments& arguments, const TestBinary& binary) {
  if (const auto name = arguments.get("--property")) return {binary.property(*name)};
  if (binary.properties.empty()) {
    throw Error(concat(printable(binary.path), " has no property; define one with COPPICE_PROPERTY"));
  }
  return binary.properties;
}

}  // namespace coppice::detail
