#include "../stack_vm.hpp"

#include "property_support.hpp"

using namespace subjects::stack_vm;

COPPICE_DERIVE_ENUM(Opcode, Push, Dup, Drop, Swap, Add, Sub, Mul, And, Shl, Shr, Less, Equal, Not, Select)
COPPICE_DERIVE(Instruction, opcode, operand)
COPPICE_DERIVE(Input, program, x, y)

static coppice::Gen<Input> inputs() {
  return gen::record<Input>(gen::field(&Input::program, gen::vector(gen::any<Instruction>(), 0, 48)));
}

COPPICE_PROPERTY(stack_vm, (input, inputs())) { COPPICE_CHECK(holds(input, planted)); }
