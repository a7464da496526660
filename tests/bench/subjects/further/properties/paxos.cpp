#include "../paxos.hpp"

#include "property_support.hpp"

using namespace subjects::paxos;

COPPICE_DERIVE(Timeout, proposer)
COPPICE_DERIVE(Call, proposer, acceptor)
COPPICE_DERIVE(Input, events)

static coppice::Gen<Input> inputs() {
  const auto proposer = gen::integer(0, 2);
  const auto timeout = gen::record<Timeout>(gen::field(&Timeout::proposer, proposer));
  const auto call = gen::record<Call>(gen::field(&Call::proposer, proposer),
                                      gen::field(&Call::acceptor, gen::integer(0, 4)));
  return gen::record<Input>(
      gen::field(&Input::events, gen::vector(gen::one_of<Event>(timeout, call), 0, 96)));
}

COPPICE_PROPERTY(paxos, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
