// An input that fails only after others keeps them in a member of its own, so that it is hashed, stored and
// promoted like any input.
#pragma once

#include <string_view>
#include <vector>

#include "base/json.hpp"

namespace coppice::detail {

constexpr std::string_view earlier_key = "$earlier";

inline bool has_earlier_inputs(const Json& input) { return input.find(earlier_key) != nullptr; }

// The inputs to run, in order, each without that member. Throws Error if it is no array.
std::vector<Json> inputs_in_order(const Json& input);

// The converse. `inputs` is not empty.
Json as_one_input(std::vector<Json> inputs);

}  // namespace coppice::detail
