// A property's arguments, between their tree and their stored form: an object with a member for each.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "value/inversion.hpp"
#include "value/reading.hpp"
#include "value/writing.hpp"

namespace coppice::detail {

struct StoredInput {
  Node tree{};                       // To run, with Filling::stored.
  std::vector<const Json*> sources;  // The stored draws of each source.
  Inversion inversion;               // Its sources are empty until the body has drawn from them.
  Reading reading;
};

// Throws Error if a source stands anywhere but as a whole argument.
void require_sources_at_top(const Spec& arguments);

// Sources come out empty. `tree` is thawed.
Json write_arguments(const Spec& arguments, const Node& tree, UserCode user_code);

// Throws Error if the input does not fit. `tree_hint` is an encoded tree that once rebuilt it.
StoredInput read_arguments(const Spec& arguments, const Json& input, std::string_view tree_hint,
                           bool follows_renames = false);

}  // namespace coppice::detail
