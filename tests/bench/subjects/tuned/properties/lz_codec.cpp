#include "../lz_codec.hpp"

#include "property_support.hpp"

using namespace subjects::lz_codec;

COPPICE_DERIVE(Input, data)

static coppice::Gen<Input> inputs() {
  return gen::record<Input>(gen::field(&Input::data, gen::bytes(0, 1024)));
}

COPPICE_PROPERTY(lz_codec, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
