#include "../heartbeat.hpp"

#include "property_support.hpp"

using namespace subjects::heartbeat;

COPPICE_DERIVE_ENUM(Version, V1_0, V1_1, V1_2)
COPPICE_DERIVE(Replace, position, byte)
COPPICE_DERIVE(Strip, count)
COPPICE_DERIVE(Append, byte)
COPPICE_DERIVE(Input, version, payload, padding, edits)

static coppice::Gen<Input> inputs() {
  return gen::record<Input>(gen::field(&Input::payload, gen::bytes(0, 64)),
                            gen::field(&Input::padding, gen::bytes(16, 32)),
                            gen::field(&Input::edits, gen::vector(gen::any<Edit>(), 0, 8)));
}

COPPICE_PROPERTY(heartbeat, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
