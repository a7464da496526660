// Classifies what Capstone decodes.
#include "runner/binary/disassembler.hpp"

#include <capstone/capstone.h>

#include "base/error.hpp"
#include "corpus/lazy_library.hpp"

#define COPPICE_QUOTED(text) #text
#define COPPICE_CAPSTONE_SONAME(version) "libcapstone.so." COPPICE_QUOTED(version)

namespace coppice::detail {
namespace {

constinit LazyLibrary libcapstone{COPPICE_CAPSTONE_SONAME(CS_API_MAJOR), COPPICE_CAPSTONE_FOLDER};

COPPICE_LAZY_FUNCTION(libcapstone, cs_close);
COPPICE_LAZY_FUNCTION(libcapstone, cs_disasm_iter);
COPPICE_LAZY_FUNCTION(libcapstone, cs_free);
COPPICE_LAZY_FUNCTION(libcapstone, cs_insn_group);
COPPICE_LAZY_FUNCTION(libcapstone, cs_malloc);
COPPICE_LAZY_FUNCTION(libcapstone, cs_open);
COPPICE_LAZY_FUNCTION(libcapstone, cs_option);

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

}  // namespace coppice::detail
