#include "../ttl_cache.hpp"

#include "property_support.hpp"

using namespace subjects::ttl_cache;

COPPICE_DERIVE(Put, key, value, ttl)
COPPICE_DERIVE(Get, key)
COPPICE_DERIVE(Remove, key)
COPPICE_DERIVE(Advance, ticks)
COPPICE_DERIVE(Input, ops)

static coppice::Gen<Input> inputs() {
  const auto key = gen::integer(0, 15);
  const auto op = gen::one_of<Op>(gen::record<Put>(gen::field(&Put::key, key)),
                                  gen::record<Get>(gen::field(&Get::key, key)),
                                  gen::record<Remove>(gen::field(&Remove::key, key)),
                                  gen::record<Advance>(gen::field(&Advance::ticks, gen::integer(0, 15))));
  return gen::record<Input>(gen::field(&Input::ops, gen::vector(op, 0, 64)));
}

COPPICE_PROPERTY(ttl_cache, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
