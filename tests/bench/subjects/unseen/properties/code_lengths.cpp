#include "../code_lengths.hpp"

#include "property_support.hpp"

using namespace subjects::code_lengths;

COPPICE_DERIVE(Input, counts)

static coppice::Gen<Input> inputs() {
  return gen::record<Input>(gen::field(&Input::counts, gen::vector(gen::any<std::uint16_t>(), 0, 64)));
}

COPPICE_PROPERTY(code_lengths, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
