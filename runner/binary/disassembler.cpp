// Classifies what Capstone decodes.
#include "runner/binary/disassembler.hpp"

#include <capstone/capstone.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

Flow flow_of(csh capstone, const cs_insn& decoded) {
  switch (decoded.id) {
    case X86_INS_CALL: return Flow::call;
    case X86_INS_JMP: return Flow::jump;
    case X86_INS_RET: return Flow::leave;
    case X86_INS_LOOP:
    case X86_INS_LOOPE:
    case X86_INS_LOOPNE:
    case X86_INS_XBEGIN: return Flow::branch;
    case X86_INS_HLT:
    case X86_INS_INT3:
    case X86_INS_UD0:
    case X86_INS_UD2:
    case X86_INS_LJMP:
    case X86_INS_RETF:
    case X86_INS_RETFQ:
    case X86_INS_IRETQ: return Flow::halt;
    default: return cs_insn_group(capstone, &decoded, CS_GRP_JUMP) ? Flow::branch : Flow::next;
  }
}

// Its index among the general registers of a signal's context.
std::optional<std::uint8_t> saved_register(csh capstone, x86_reg id) {
  if (id == X86_REG_INVALID) return InlineOperand::no_register;
  constexpr std::string_view names[] = {
      " r8 r8d r8w r8b ",     " r9 r9d r9w r9b ",     " r10 r10d r10w r10b ", " r11 r11d r11w r11b ",
      " r12 r12d r12w r12b ", " r13 r13d r13w r13b ", " r14 r14d r14w r14b ", " r15 r15d r15w r15b ",
      " rdi edi di dil ",     " rsi esi si sil ",     " rbp ebp bp bpl ",     " rbx ebx bx bl ",
      " rdx edx dx dl ",      " rax eax ax al ",      " rcx ecx cx cl ",      " rsp esp sp spl "};
  const std::string name = concat(' ', cs_reg_name(capstone, id), ' ');
  for (std::uint8_t index = 0; const std::string_view widths : names) {
    if (widths.find(name) != widths.npos) return index;
    ++index;
  }
  return std::nullopt;
}

std::optional<InlineOperand> inline_operand(csh capstone, const cs_x86_op& operand) {
  if (operand.type == X86_OP_IMM) return InlineOperand{static_cast<std::int32_t>(operand.imm)};
  const bool in_memory = operand.type == X86_OP_MEM;
  const auto base = saved_register(capstone, in_memory ? operand.mem.base : operand.reg);
  const auto index = saved_register(capstone, in_memory ? operand.mem.index : X86_REG_INVALID);
  if (!base || !index || (in_memory && operand.mem.segment != X86_REG_INVALID)) return std::nullopt;
  if (!in_memory) return InlineOperand{.base = *base, .kind = InlineOperand::Kind::in_register};
  return InlineOperand{static_cast<std::int32_t>(operand.mem.disp), *base, *index,
                       static_cast<std::uint8_t>(operand.mem.scale), InlineOperand::Kind::in_memory};
}

}  // namespace

Disassembler::Disassembler(const ElfFile& file) : file_(file) {
  if (!file.is_x86_64() || cs_open(CS_ARCH_X86, CS_MODE_64, &capstone_) != CS_ERR_OK) {
    throw Error(file.path() + " cannot be disassembled: only x86-64 code can. Use compiler coverage.");
  }
  cs_option(capstone_, CS_OPT_DETAIL, CS_OPT_ON);
  decoded_ = cs_malloc(capstone_);
}

Disassembler::~Disassembler() {
  cs_free(decoded_, 1);
  cs_close(&capstone_);
}

std::optional<Instruction> Disassembler::decode(std::uint64_t address) {
  const std::span<const std::uint8_t> bytes = file_.bytes_at(address);
  const std::uint8_t* code = bytes.data();
  std::size_t size = bytes.size();
  std::uint64_t end = address;
  if (bytes.empty() || !cs_disasm_iter(capstone_, &code, &size, &end, decoded_)) return std::nullopt;

  Instruction instruction;
  instruction.address = address;
  instruction.size = static_cast<std::uint8_t>(decoded_->size);
  instruction.flow = flow_of(capstone_, *decoded_);
  instruction.is_syscall = decoded_->id == X86_INS_SYSCALL;
  instruction.is_comparison = decoded_->id == X86_INS_CMP;
  const bool has_target = instruction.flow >= Flow::call && instruction.flow <= Flow::jump;
  constexpr std::int64_t sigprocmask_number = 14;
  const cs_x86& x86 = decoded_->detail->x86;
  for (const cs_x86_op& operand : std::span(x86.operands, x86.op_count)) {
    if (operand.type == X86_OP_IMM) {
      if (has_target) instruction.target = static_cast<std::uint64_t>(operand.imm);
      instruction.loads_sigprocmask_number = decoded_->id == X86_INS_MOV && operand.imm == sigprocmask_number;
    } else if (operand.type == X86_OP_MEM && operand.mem.segment == X86_REG_INVALID) {
      const auto displacement = static_cast<std::uint64_t>(operand.mem.disp);
      if (operand.mem.base == X86_REG_RIP) instruction.reference = end + displacement;
      if (operand.mem.base == X86_REG_INVALID && file_.is_fixed_address())
        instruction.reference = displacement;
    }
  }
  return instruction;
}

std::optional<InlineComparison> Disassembler::comparison_at(std::uint64_t address) {
  if (!decode(address)) return std::nullopt;
  const cs_x86& x86 = decoded_->detail->x86;
  if (decoded_->id != X86_INS_CMP || x86.op_count != 2 || x86.addr_size != 8) return std::nullopt;
  const std::optional<InlineOperand> left = inline_operand(capstone_, x86.operands[0]);
  const std::optional<InlineOperand> right = inline_operand(capstone_, x86.operands[1]);
  if (!left || !right) return std::nullopt;
  return InlineComparison{address, x86.operands[0].size, *left, *right};
}

}  // namespace coppice::detail
