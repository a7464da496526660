// Merges symbols with unwind entries, and resolves calls through the PLT and the GOT.
#include "runner/binary/machine_code.hpp"

#include <algorithm>

namespace coppice::detail {
namespace {

bool names_no_return_function(std::string_view name) {
  static const std::unordered_set<std::string_view> names = {
      "abort",       "exit",          "_exit",          "_Exit",           "quick_exit",
      "longjmp",     "siglongjmp",    "__longjmp_chk",  "pthread_exit",    "__assert_fail",
      "__cxa_throw", "__cxa_rethrow", "_Unwind_Resume", "_ZSt9terminatev", "__stack_chk_fail"};
  return names.contains(name) || (name.starts_with("_ZSt") && name.find("__throw_") != name.npos) ||
         (name.starts_with("__asan_report_") && !name.ends_with("_noabort"));
}

bool is_in_plt(const ElfFile& file, std::uint64_t address) {
  const ElfSection* section = file.section_holding(address);
  return section != nullptr && (section->name.starts_with(".plt") || section->name == ".iplt");
}

}  // namespace

bool names_coverage_callback(std::string_view name) {
  return name == "__sanitizer_cov_trace_pc_guard" || name == "__sanitizer_cov_trace_pc";
}

MachineCode::MachineCode(const ElfFile& file) : file_(file), disassembler_(file) {
  list_functions();
  classify_callees();
}

void MachineCode::list_functions() {
  std::vector<UnwindEntry> entries = read_unwind_table(file_);
  const std::span<const FunctionSymbol> symbols = file_.functions();
  for (const FunctionSymbol& symbol : symbols) entries.push_back({symbol.range});
  // Stable, so that an unwind entry comes before its symbol and gives the function its exception table.
  std::stable_sort(entries.begin(), entries.end(),
                   [](const UnwindEntry& a, const UnwindEntry& b) { return a.range.begin < b.range.begin; });

  auto first_alias = symbols.begin();
  for (const UnwindEntry& entry : entries) {
    const std::uint64_t start = entry.range.begin;
    if (start >= entry.range.end || (!functions_.empty() && functions_.back().range.holds(start))) continue;
    if (!file_.is_code(start) || is_in_plt(file_, start)) continue;
    const auto starts_from = [](std::uint64_t address) {
      return [address](const FunctionSymbol& symbol) { return symbol.range.begin >= address; };
    };
    first_alias = std::find_if(first_alias, symbols.end(), starts_from(start));
    functions_.push_back(
        {entry, {first_alias, std::find_if(first_alias, symbols.end(), starts_from(start + 1))}});
  }
}

void MachineCode::classify_callees() {
  const auto classify = [this](std::string_view name, std::uint64_t callee) {
    if (names_coverage_callback(name)) coverage_callbacks_.insert(callee);
    if (names_no_return_function(name)) no_return_.insert(callee);
  };
  for (const FunctionSymbol& symbol : file_.functions()) classify(symbol.name, symbol.range.begin);
  for (const Relocation& relocation : file_.relocations()) {
    classify(relocation.symbol, relocation.address);
    if (file_.is_code(relocation.value)) own_got_entries_[relocation.address] = relocation.value;
  }
}

const Function* MachineCode::function_holding(std::uint64_t address) const {
  return find_holding(functions_, address);
}

std::uint64_t MachineCode::got_entry_of_stub(std::uint64_t address) {
  const auto [stub, is_new] = stubs_.try_emplace(address, 0);
  if (is_new) {
    std::optional<Instruction> jump = decode(address);
    if (jump && jump->flow == Flow::next) jump = decode(jump->end());  // After endbr64.
    if (jump && jump->flow == Flow::jump) stub->second = jump->reference;
  }
  return stub->second;
}

std::uint64_t MachineCode::callee_of(const Instruction& instruction) {
  if (instruction.target != 0 && !is_in_plt(file_, instruction.target)) return instruction.target;
  const std::uint64_t entry =
      instruction.target != 0 ? got_entry_of_stub(instruction.target) : instruction.reference;
  const auto own = own_got_entries_.find(entry);
  return own != own_got_entries_.end() ? own->second : entry;
}

bool MachineCode::calls_coverage_callback(const Instruction& instruction) {
  return instruction.flow == Flow::call && coverage_callbacks_.contains(callee_of(instruction));
}

}  // namespace coppice::detail
