// The properties and settings that are linked into this test binary.
#pragma once

#include <string_view>

#include "base/json.hpp"
#include "coppice/property.hpp"

namespace coppice::detail {

// What --list prints, and TestBinary reads. Throws Error if two properties share a name.
Json listing();

const Property& property_named(std::string_view name);  // Throws Error.

}  // namespace coppice::detail
