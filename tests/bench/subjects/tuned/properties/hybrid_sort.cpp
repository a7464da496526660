#include "../hybrid_sort.hpp"

#include "property_support.hpp"

using namespace subjects::hybrid_sort;

COPPICE_DERIVE(Input, keys)

static coppice::Gen<Input> inputs() {
  return gen::record<Input>(gen::field(&Input::keys, gen::vector(gen::any<std::uint16_t>(), 0, 1000)));
}

COPPICE_PROPERTY(hybrid_sort, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
