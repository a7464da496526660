#include "../order_book.hpp"

#include "property_support.hpp"

using namespace subjects::order_book;

COPPICE_DERIVE(Place, buy, price, quantity)
COPPICE_DERIVE(Cancel, order)
COPPICE_DERIVE(Input, ops)

static coppice::Gen<Input> inputs() {
  const auto place = gen::record<Place>(gen::field(&Place::price, gen::integer(1, 100)),
                                        gen::field(&Place::quantity, gen::integer(1, 10000)));
  const auto cancel = gen::record<Cancel>(gen::field(&Cancel::order, gen::integer(0, 47)));
  return gen::record<Input>(gen::field(&Input::ops, gen::vector(gen::one_of<Op>(place, cancel), 0, 48)));
}

COPPICE_PROPERTY(order_book, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
