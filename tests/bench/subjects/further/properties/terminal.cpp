#include "../terminal.hpp"

#include "property_support.hpp"

using namespace subjects::terminal;

COPPICE_DERIVE(Input, output)

static coppice::Gen<Input> inputs() {
  return gen::record<Input>(gen::field(&Input::output, gen::string(0, 256)));
}

COPPICE_PROPERTY(terminal, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
