#include "../route_summary.hpp"

#include "property_support.hpp"

using namespace subjects::route_summary;

COPPICE_DERIVE(Route, address, length, hop)
COPPICE_DERIVE(Input, routes)

static coppice::Gen<Input> inputs() {
  const auto route = gen::record<Route>(gen::field(&Route::length, gen::integer(8, 32)),
                                        gen::field(&Route::hop, gen::integer(0, 7)));
  return gen::record<Input>(gen::field(&Input::routes, gen::vector(route, 0, 24)));
}

COPPICE_PROPERTY(route_summary, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
