#include "../admin_message.hpp"

#include "property_support.hpp"

using namespace subjects::admin_message;

COPPICE_DERIVE_ENUM(Role, Reader, Operator)
COPPICE_DERIVE(Option, key, value)
COPPICE_DERIVE(Command, verb, options)
COPPICE_DERIVE(Input, magic, version, role, service, commands)

static coppice::Gen<Input> inputs() {
  const auto text = gen::string(0, 16);
  const auto value = gen::one_of<decltype(Option::value)>(gen::any<std::uint64_t>(), text);
  const auto option = gen::record<Option>(gen::field(&Option::key, text), gen::field(&Option::value, value));
  const auto command = gen::record<Command>(gen::field(&Command::verb, text),
                                            gen::field(&Command::options, gen::vector(option, 0, 4)));
  return gen::record<Input>(gen::field(&Input::service, text),
                            gen::field(&Input::commands, gen::vector(command, 0, 4)));
}

COPPICE_PROPERTY(admin_message, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
