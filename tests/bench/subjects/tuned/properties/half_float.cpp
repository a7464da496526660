#include "../half_float.hpp"

#include "property_support.hpp"

using namespace subjects::half_float;

COPPICE_DERIVE(Input, samples)

static coppice::Gen<Input> inputs() {
  return gen::record<Input>(gen::field(&Input::samples, gen::vector(gen::any<double>(), 0, 16)));
}

COPPICE_PROPERTY(half_float, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
