// Held parts: values from an example that no generator tree was found for.
//
// Mutation and shrinking know no types, and may carry such a part to a generator of another. So a tree passes
// through `with_fitting_held` before it is built.
#pragma once

#include "value/spec.hpp"

namespace coppice::detail {

// `value` is a tree of the generator's type.
Node hold(const Spec& generator, const Node& value);

// With the simplest tree in place of each held part that is not of its generator's type. The dependent item
// of a bind or a draw is left until its generator is known.
Node with_fitting_held(const Node& tree, const Spec& generator);

}  // namespace coppice::detail
