#include "../priority_mutex.hpp"

#include "property_support.hpp"

using namespace subjects::priority_mutex;

COPPICE_DERIVE_ENUM(Kind, Lock, Unlock, Timeout)
COPPICE_DERIVE(Call, kind, task, mutex)
COPPICE_DERIVE(Input, calls)

static coppice::Gen<Input> inputs() {
  const auto index = gen::integer(0, 15);
  const auto call = gen::record<Call>(gen::field(&Call::task, index), gen::field(&Call::mutex, index));
  return gen::record<Input>(gen::field(&Input::calls, gen::vector(call, 0, 64)));
}

COPPICE_PROPERTY(priority_mutex, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
