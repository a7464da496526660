#include "../stream_search.hpp"

#include "property_support.hpp"

using namespace subjects::stream_search;

COPPICE_DERIVE(Input, needle, chunks)

static coppice::Gen<Input> inputs() {
  return gen::record<Input>(gen::field(&Input::needle, gen::string(1, 16)),
                            gen::field(&Input::chunks, gen::vector(gen::string(0, 32), 0, 8)));
}

COPPICE_PROPERTY(stream_search, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
