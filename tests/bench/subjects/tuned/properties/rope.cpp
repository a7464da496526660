#include "../rope.hpp"

#include "property_support.hpp"

using namespace subjects::rope;

COPPICE_DERIVE(Insert, position, text)
COPPICE_DERIVE(Erase, position, count)
COPPICE_DERIVE(Rotate, position)
COPPICE_DERIVE(Input, ops)

static coppice::Gen<Input> inputs() {
  const auto insert = gen::record<Insert>(gen::field(&Insert::text, gen::string(0, 16)));
  const auto op = gen::one_of<Op>(insert, gen::any<Erase>(), gen::any<Rotate>());
  return gen::record<Input>(gen::field(&Input::ops, gen::vector(op, 0, 32)));
}

COPPICE_PROPERTY(rope, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
