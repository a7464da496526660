// Looks for the generator tree that rebuilds a stored value, so that the search can mutate it.
#pragma once

#include "value/spec.hpp"

namespace coppice::detail {

enum class Fit : std::uint8_t {
  exact,
  partial,   // The tree builds the value, but some of its parts are held.
  unknown,   // A function of the user's is in the way.
  excluded,  // The generator provably cannot make the value.
};

struct Inversion {
  Fit fit = Fit::unknown;
  Node tree{};

  bool has_tree() const { return fit <= Fit::partial; }
};

// `stored` comes from read_value_json.
Inversion invert(const Spec& generator, const Node& stored);

}  // namespace coppice::detail
