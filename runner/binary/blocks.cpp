// Traces each function in scope, then takes out what could run while SIGTRAP is blocked.
#include "runner/binary/blocks.hpp"

#include <algorithm>
#include <set>

#include "base/error.hpp"
#include "runner/binary/archive_symbols.hpp"
#include "runner/binary/engine_symbols.hpp"
#include "runner/binary/flow_graph.hpp"

namespace coppice::detail {
namespace {

// The C library blocks every signal while it starts a thread or a process, with a system call that the
// worker cannot intercept. A breakpoint in what runs meanwhile would be fatal.
bool blocks_signals_directly(const FlowGraph& graph) {
  const auto& all = graph.instructions;
  return std::any_of(all.begin(), all.end(), [](const Instruction& i) { return i.is_syscall; }) &&
         std::any_of(all.begin(), all.end(), [](const Instruction& i) { return i.loads_sigprocmask_number; });
}

// The child shares the parent's code, but resets its handlers before it calls what these hand down to it.
bool spawns_process(const Function& function) {
  return std::ranges::any_of(function.symbols, [](const FunctionSymbol& symbol) {
    return symbol.name == "posix_spawn" || symbol.name == "posix_spawnp";
  });
}

// These functions, and all that they call or take the address of.
std::set<const Function*> reachable_from(MachineCode& code, std::vector<const Function*> pending) {
  std::set<const Function*> reached(pending.begin(), pending.end());
  const auto reach = [&](const Function* function) {
    if (function != nullptr && reached.insert(function).second) pending.push_back(function);
  };
  while (!pending.empty()) {
    const Function* function = pending.back();
    pending.pop_back();
    const FlowGraph graph = trace_function(code, *function);
    // The unwind entry of clone ends before its system call, and the new thread starts in the next one.
    if (!graph.instructions.empty() && graph.instructions.back().flow == Flow::next &&
        function != &code.functions().back()) {
      reach(function + 1);
    }
    for (const Instruction& instruction : graph.instructions) {
      if (instruction.flow == Flow::call && code.never_returns(instruction)) continue;
      reach(code.function_holding(code.callee_of(instruction)));
    }
  }
  return reached;
}

bool is_instrumented(MachineCode& code, const FlowGraph& graph) {
  return std::any_of(
      graph.instructions.begin(), graph.instructions.end(),
      [&](const Instruction& instruction) { return code.calls_coverage_callback(instruction); });
}

// A static library may have lost its local symbols. A function with none goes with its named neighbours, and
// is left out if either is.
std::set<const Function*> functions_left_out(std::span<const Function> functions, const BlockScope& scope) {
  std::set<const Function*> left_out;
  if (!scope.is_test_binary) return left_out;
  std::set<std::string, std::less<>> skipped;
  for (const std::string& archive : scope.skipped_archives) skipped.merge(archive_symbols(archive).defined);

  std::vector<const Function*> nameless;
  bool previous_is_out = false;
  for (const Function& function : functions) {
    if (function.symbols.empty()) {
      nameless.push_back(&function);
      continue;
    }
    const bool is_out = std::ranges::any_of(function.symbols, [&](const FunctionSymbol& symbol) {
      return is_engine_symbol(symbol) || skipped.contains(symbol.name);
    });
    if (is_out) left_out.insert(&function);
    if (is_out || previous_is_out) left_out.insert(nameless.begin(), nameless.end());
    nameless.clear();
    previous_is_out = is_out;
  }
  left_out.insert(nameless.begin(), nameless.end());
  return left_out;
}

}  // namespace

WatchedModule find_blocks(const std::string& module_path, const BlockScope& scope) {
  const ElfFile file(module_path);
  if (scope.is_test_binary && file.is_stripped()) {
    throw Error(module_path + " is stripped, so its own code cannot be told from Coppice's. " +
                "Link it without -s, or test the code as a shared library, which may be stripped.");
  }
  MachineCode code(file);
  WatchedModule module{module_path, {}, {}};
  const std::set<const Function*> left_out = functions_left_out(code.functions(), scope);
  std::set<const Function*> out_of_scope = left_out;
  std::vector<const Function*> blocking_signals;
  std::set<std::uint64_t> comparisons;
  for (const Function& function : code.functions()) {
    if (left_out.contains(&function)) continue;
    if (function.is_cold_part()) continue;  // It is traced with the rest of its function.
    const FlowGraph graph = trace_function(code, function);
    if (blocks_signals_directly(graph) || spawns_process(function)) blocking_signals.push_back(&function);
    const bool is_skipped = scope.skip_instrumented && is_instrumented(code, graph);
    for (const BasicBlock& block : graph.blocks) {
      if (is_skipped) {
        out_of_scope.insert(code.function_holding(block.range.begin));
      } else {
        module.blocks.push_back(block.range.begin);
        for (const Instruction& instruction : graph.instructions_of(block)) {
          if (instruction.is_comparison) comparisons.insert(instruction.address);
        }
      }
    }
  }

  bool extends_range = false;
  for (const Function& function : code.functions()) {
    const bool is_watched = !out_of_scope.contains(&function);
    if (is_watched && !extends_range) module.code.push_back(function.range);
    if (is_watched) module.code.back().end = function.range.end;
    extends_range = is_watched;
  }

  out_of_scope.merge(reachable_from(code, blocking_signals));
  std::sort(module.blocks.begin(), module.blocks.end());
  module.blocks.erase(std::unique(module.blocks.begin(), module.blocks.end()), module.blocks.end());
  std::erase_if(module.blocks,
                [&](std::uint64_t block) { return out_of_scope.contains(code.function_holding(block)); });
  for (const std::uint64_t address : comparisons) {
    const std::optional<InlineComparison> comparison = code.comparison_at(address);
    if (comparison && !out_of_scope.contains(code.function_holding(address)))
      module.comparisons.push_back(*comparison);
  }
  return module;
}

bool has_compiler_coverage(const std::string& module_path) {
  if (module_path.ends_with(".a"))
    return std::ranges::any_of(archive_symbols(module_path).imported, names_coverage_callback);
  const ElfFile file(module_path);
  const auto symbols = file.functions();
  const auto relocations = file.relocations();
  return std::any_of(symbols.begin(), symbols.end(),
                     [](const FunctionSymbol& symbol) { return names_coverage_callback(symbol.name); }) ||
         std::any_of(relocations.begin(), relocations.end(),
                     [](const Relocation& relocation) { return names_coverage_callback(relocation.symbol); });
}

}  // namespace coppice::detail
