// From a tree to the stored form of the value that it builds.
#pragma once

#include "base/json.hpp"
#include "value/spec.hpp"

namespace coppice::detail {

enum class UserCode : std::uint8_t {
  run,
  avoid,  // A function given to a generator fails on this tree, so store what that function was given.
};

// `spec` is a generator or a type, and `tree` is thawed.
Json write_value_json(const Spec& spec, const Node& tree, UserCode user_code = UserCode::run);

}  // namespace coppice::detail
