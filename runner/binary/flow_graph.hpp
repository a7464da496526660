// The basic blocks of one function, found by following its control flow from the entry and the landing pads.
// Bytes that no flow reaches are never taken for code.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "runner/binary/machine_code.hpp"

namespace coppice::detail {

struct BasicBlock {
  AddressRange range;
  std::size_t first_instruction = 0;
  std::size_t instruction_count = 0;
  std::vector<std::size_t> successors;  // Indices of blocks.
  std::vector<std::size_t> predecessors;
  bool is_entry = false;  // The function's start, or a landing pad.
  bool is_exit = false;   // It returns, or ends in a tail call.
};

struct FlowGraph {
  std::vector<Instruction> instructions;  // By address.
  std::vector<BasicBlock> blocks;         // By address.

  std::span<const Instruction> instructions_of(const BasicBlock& block) const {
    return std::span(instructions).subspan(block.first_instruction, block.instruction_count);
  }
};

// The graph includes the parts of other functions that this one jumps into, such as its cold part.
FlowGraph trace_function(MachineCode& code, const Function& function);

}  // namespace coppice::detail
