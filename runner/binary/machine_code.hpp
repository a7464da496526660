// The functions of an x86-64 module, from its symbols and unwind tables, and where its calls lead.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "runner/binary/disassembler.hpp"
#include "runner/binary/unwind_table.hpp"

namespace coppice::detail {

bool names_coverage_callback(std::string_view name);

struct Function : UnwindEntry {
  std::span<const FunctionSymbol> symbols;  // Its aliases; none when it is stripped.

  // GCC moves unlikely code out into a part that has its own symbol, but is entered by jumps.
  bool is_cold_part() const {
    return !symbols.empty() && symbols.front().name.find(".cold") != std::string_view::npos;
  }
};

class MachineCode {
 public:
  // Throws Error unless the file is for x86-64.
  explicit MachineCode(const ElfFile& file);

  const ElfFile& file() const { return file_; }
  std::optional<Instruction> decode(std::uint64_t address) { return disassembler_.decode(address); }
  std::optional<InlineComparison> comparison_at(std::uint64_t address) {
    return disassembler_.comparison_at(address);
  }

  // By address, and never overlapping.
  std::span<const Function> functions() const { return functions_; }
  const Function* function_holding(std::uint64_t address) const;

  // Where a call or jump leads, seen through the PLT: a function of this module (for an ifunc, its resolver),
  // or else the GOT entry of an import. Zero when it goes through a register.
  std::uint64_t callee_of(const Instruction& instruction);

  bool never_returns(const Instruction& call) { return no_return_.contains(callee_of(call)); }
  bool calls_coverage_callback(const Instruction& instruction);

 private:
  void list_functions();
  void classify_callees();
  std::uint64_t got_entry_of_stub(std::uint64_t address);

  const ElfFile& file_;
  Disassembler disassembler_;
  std::vector<Function> functions_;
  std::unordered_map<std::uint64_t, std::uint64_t> stubs_;  // To their GOT entries, as they are met.
  std::unordered_map<std::uint64_t, std::uint64_t> own_got_entries_;  // To functions of this module.
  std::unordered_set<std::uint64_t> no_return_;
  std::unordered_set<std::uint64_t> coverage_callbacks_;
};

}  // namespace coppice::detail
