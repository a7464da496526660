#include "../avl_map.hpp"

#include "property_support.hpp"

using namespace subjects::avl_map;

COPPICE_DERIVE(Insert, key, value)
COPPICE_DERIVE(Erase, key)
COPPICE_DERIVE(Input, ops)

static coppice::Gen<Input> inputs() {
  return gen::record<Input>(gen::field(&Input::ops, gen::vector(gen::any<Op>(), 0, 128)));
}

COPPICE_PROPERTY(avl_map, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
