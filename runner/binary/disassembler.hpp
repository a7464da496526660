// Decodes x86-64 instructions with Capstone, keeping only what control flow needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "coverage/inline_comparison.hpp"
#include "runner/binary/elf_file.hpp"

struct cs_insn;

namespace coppice::detail {

enum class Flow : std::uint8_t { next, call, branch, jump, leave, halt };

struct Instruction {
  std::uint64_t address = 0;
  std::uint64_t target = 0;     // Of a direct call, branch or jump.
  std::uint64_t reference = 0;  // The fixed address that a memory operand names or indexes from.
  std::uint8_t size = 0;
  Flow flow = Flow::next;
  bool is_syscall = false;
  bool is_comparison = false;
  bool loads_sigprocmask_number = false;

  std::uint64_t end() const { return address + size; }
};

class Disassembler {
 public:
  // Throws Error unless the file is for x86-64.
  explicit Disassembler(const ElfFile& file);
  Disassembler(const Disassembler&) = delete;
  Disassembler& operator=(const Disassembler&) = delete;
  ~Disassembler();

  std::optional<Instruction> decode(std::uint64_t address);

  // Nothing for a comparison with a global, a thread's variable or a register such as `ah`.
  std::optional<InlineComparison> comparison_at(std::uint64_t address);

 private:
  const ElfFile& file_;
  std::size_t capstone_ = 0;
  cs_insn* decoded_ = nullptr;
};

}  // namespace coppice::detail
