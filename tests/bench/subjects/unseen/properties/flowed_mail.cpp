#include "../flowed_mail.hpp"

#include "property_support.hpp"

using namespace subjects::flowed_mail;

COPPICE_DERIVE(Input, body, width)

static coppice::Gen<Input> inputs() {
  return gen::record<Input>(gen::field(&Input::body, gen::string(0, 512)),
                            gen::field(&Input::width, gen::integer(20, 78)));
}

COPPICE_PROPERTY(flowed_mail, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
