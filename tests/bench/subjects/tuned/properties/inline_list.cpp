#include "../inline_list.hpp"

#include "property_support.hpp"

using namespace subjects::inline_list;

COPPICE_DERIVE(Push, value)
COPPICE_DERIVE(Pop)
COPPICE_DERIVE(Set, index, value)
COPPICE_DERIVE(Compact)
COPPICE_DERIVE(Input, ops)

static coppice::Gen<Input> inputs() {
  return gen::record<Input>(gen::field(&Input::ops, gen::vector(gen::any<Op>(), 0, 32)));
}

COPPICE_PROPERTY(inline_list, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
