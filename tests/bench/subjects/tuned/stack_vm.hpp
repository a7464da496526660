// A typed stack machine (32-bit integers and booleans) and its peephole optimiser.
//
// Domain: 0..48 instructions, each with any of the 14 opcodes and any 32-bit
// operand (only Push reads it); `x` and `y`, the initial stack, are any 32-bit
// values. An instruction that does not type-check where it stands is dropped
// before the program runs. Longer programs hold vacuously.
// Property: the optimised program leaves the same stack as the original.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace subjects::stack_vm {

enum class Opcode : std::uint8_t {
  Push,
  Dup,
  Drop,
  Swap,
  Add,
  Sub,
  Mul,
  And,
  Shl,
  Shr,
  Less,
  Equal,
  Not,
  Select
};
struct Instruction {
  Opcode opcode;
  std::uint32_t operand;
};
using Program = std::vector<Instruction>;

struct Input {
  Program program;
  std::uint32_t x, y;
};

// `types` has one letter per stack slot: 'i' for an integer, 'b' for a boolean.
inline bool type_check(Opcode opcode, std::string& types) {
  const auto apply = [&](std::string_view takes, char gives) {
    if (types.size() < takes.size()) return false;
    const std::size_t base = types.size() - takes.size();
    for (std::size_t i = 0; i < takes.size(); ++i)
      if (types[base + i] != takes[i]) return false;
    types.resize(base);
    types.push_back(gives);
    return true;
  };
  const std::size_t depth = types.size();
  switch (opcode) {
    case Opcode::Push: return apply("", 'i');
    case Opcode::Dup: return depth >= 1 && apply("", types.back());
    case Opcode::Drop:
      if (depth >= 1) types.pop_back();
      return depth >= 1;
    case Opcode::Swap:
      if (depth >= 2) std::swap(types[depth - 1], types[depth - 2]);
      return depth >= 2;
    case Opcode::Less:
    case Opcode::Equal: return apply("ii", 'b');
    case Opcode::Not: return apply("b", 'b');
    case Opcode::Select: return apply("iib", 'i');
    default: return opcode <= Opcode::Shr && apply("ii", 'i');
  }
}

inline std::vector<std::uint32_t> run(const Program& program, std::uint32_t x, std::uint32_t y) {
  std::vector<std::uint32_t> stack{x, y};
  const auto pop = [&] {
    const std::uint32_t top = stack.back();
    stack.pop_back();
    return top;
  };
  for (const auto& [opcode, operand] : program) {
    if (opcode == Opcode::Push) {
      stack.push_back(operand);
      continue;
    }
    const std::uint32_t top = pop();
    switch (opcode) {
      case Opcode::Dup:
        stack.push_back(top);
        stack.push_back(top);
        break;
      case Opcode::Swap: stack.insert(stack.end() - 1, top); break;
      case Opcode::Add: stack.back() += top; break;
      case Opcode::Sub: stack.back() -= top; break;
      case Opcode::Mul: stack.back() *= top; break;
      case Opcode::And: stack.back() &= top; break;
      case Opcode::Shl: stack.back() <<= top % 32; break;
      case Opcode::Shr: stack.back() >>= top % 32; break;
      case Opcode::Less: stack.back() = stack.back() < top; break;
      case Opcode::Equal: stack.back() = stack.back() == top; break;
      case Opcode::Not: stack.push_back(!top); break;
      case Opcode::Select: {
        const std::uint32_t other = pop();
        if (!top) stack.back() = other;
        break;
      }
      default: break;
    }
  }
  return stack;
}

// Rewrites the tail of `code` once; returns whether anything changed.
inline bool rewrite_tail(Program& code, bool planted) {
  using enum Opcode;
  const auto ends_with = [&](std::initializer_list<Opcode> pattern) {
    if (code.size() < pattern.size()) return false;
    std::size_t at = code.size() - pattern.size();
    for (Opcode opcode : pattern)
      if (code[at++].opcode != opcode) return false;
    return true;
  };
  const auto operand = [&](std::size_t back) { return code[code.size() - back].operand; };
  const auto replace = [&](std::size_t count, std::initializer_list<Instruction> with) {
    code.resize(code.size() - count);
    for (const Instruction& instruction : with) code.push_back(instruction);
    return true;
  };
  if (ends_with({Push, Drop}) || ends_with({Dup, Drop})) return replace(2, {});
  if (ends_with({Swap, Swap}) || ends_with({Not, Not})) return replace(2, {});
  if (ends_with({Push, Sub})) return replace(2, {{Push, 0u - operand(2)}, {Add, 0}});
  if (ends_with({Push, Add, Push, Add})) return replace(4, {{Push, operand(4) + operand(2)}, {Add, 0}});
  if (ends_with({Push, And, Push, And})) return replace(4, {{Push, operand(4) & operand(2)}, {And, 0}});
  if (ends_with({Push, Mul}) && std::has_single_bit(operand(2)))
    return replace(2, {{Push, static_cast<std::uint32_t>(std::countr_zero(operand(2)))}, {Shl, 0}});
  if (ends_with({Push, Shl, Push, Shr, Push, And})) {
    const std::uint32_t up = operand(6) % 32, down = operand(4) % 32, mask = operand(2);
    const bool is_bit_field = (mask & (mask + 1)) == 0;
    if (down <= up || !is_bit_field) return false;
    const std::uint32_t surviving = UINT32_MAX >> (planted ? down - 1 : down);
    return replace(6, {{Push, down - up}, {Shr, 0}, {Push, mask & surviving}, {And, 0}});
  }
  return false;
}

inline bool holds(const Input& input, bool planted = true) {
  if (input.program.size() > 48) return true;
  Program checked, optimised;
  std::string types = "ii";
  for (const Instruction& instruction : input.program) {
    if (!type_check(instruction.opcode, types)) continue;
    checked.push_back(instruction);
    optimised.push_back(instruction);
    while (rewrite_tail(optimised, planted)) {
    }
  }
  return run(optimised, input.x, input.y) == run(checked, input.x, input.y);
}

}  // namespace subjects::stack_vm
