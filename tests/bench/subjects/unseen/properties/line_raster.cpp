#include "../line_raster.hpp"

#include "property_support.hpp"

using namespace subjects::line_raster;

COPPICE_DERIVE(Point, x, y)
COPPICE_DERIVE(Input, from, to, width, height)

static coppice::Gen<Input> inputs() {
  const auto side = gen::integer(1, 64);
  return gen::record<Input>(gen::field(&Input::width, side), gen::field(&Input::height, side));
}

COPPICE_PROPERTY(line_raster, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
