// What COPPICE_SETTINGS says in this test binary.
#pragma once

#include <string>
#include <vector>

#include "base/json.hpp"

namespace coppice::detail {

// By the keys of add_property_test's settings. Throws Error for a bad value.
Json own_settings_of(std::string_view property);

// Throws Error if a COPPICE_SETTINGS names none of these.
void require_owners_among(const std::vector<std::string>& properties);

}  // namespace coppice::detail
