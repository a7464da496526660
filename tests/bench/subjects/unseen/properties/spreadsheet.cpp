#include "../spreadsheet.hpp"

#include "property_support.hpp"

using namespace subjects::spreadsheet;

COPPICE_DERIVE(Number, value)
COPPICE_DERIVE(Sum, left, right)
COPPICE_DERIVE(If, condition, then, otherwise)
COPPICE_DERIVE(Write, cell, formula)
COPPICE_DERIVE(Read, cell)
COPPICE_DERIVE(Input, ops)

static coppice::Gen<Input> inputs() {
  const auto cell = gen::integer(0, 63);
  const auto sum = gen::record<Sum>(gen::field(&Sum::left, cell), gen::field(&Sum::right, cell));
  const auto choice = gen::record<If>(gen::field(&If::condition, cell), gen::field(&If::then, cell),
                                      gen::field(&If::otherwise, cell));
  const auto formula = gen::one_of<Formula>(gen::any<Number>(), sum, choice);
  const auto write = gen::record<Write>(gen::field(&Write::cell, cell), gen::field(&Write::formula, formula));
  const auto op = gen::one_of<Op>(write, gen::record<Read>(gen::field(&Read::cell, cell)));
  return gen::record<Input>(gen::field(&Input::ops, gen::vector(op, 0, 64)));
}

COPPICE_PROPERTY(spreadsheet, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
