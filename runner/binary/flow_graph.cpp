// Recursive descent. Where bytes could be either code or data, they are left alone: a missed block costs
// some guidance, and a breakpoint in data corrupts the program.
#include "runner/binary/flow_graph.hpp"

#include <algorithm>
#include <cstring>
#include <map>
#include <set>

namespace coppice::detail {
namespace {

class FlowTracer {
 public:
  FlowTracer(MachineCode& code, const Function& function) : code_(code), function_(function) {}

  FlowGraph trace() {
    add_entry(function_.range.begin);
    do {
      follow_pending();
    } while (add_switch_cases());
    return build_graph();
  }

 private:
  void add_leader(std::uint64_t address) {
    if (leaders_.insert(address).second) pending_.push_back(address);
  }

  void add_entry(std::uint64_t address) {
    entries_.insert(address);
    add_leader(address);
  }

  // False for a tail call, and for a target that no function is known to hold.
  bool is_inside(std::uint64_t target) const {
    const Function* holder = code_.function_holding(target);
    return holder != nullptr &&
           (holder == &function_ || target != holder->range.begin || holder->is_cold_part());
  }

  // What follows a call is taken last, when it is best known whether some instruction reads it as data.
  void follow_pending() {
    while (!pending_.empty() || !after_calls_.empty()) {
      const bool after_call = pending_.empty();
      std::vector<std::uint64_t>& queue = after_call ? after_calls_ : pending_;
      const std::uint64_t address = queue.back();
      queue.pop_back();
      if (!after_call || !references_.contains(address)) follow_run(address);
    }
  }

  void follow_run(std::uint64_t address) {
    const Function& holder = *code_.function_holding(address);
    if (visited_.insert(&holder).second) {
      for (const std::uint64_t pad : landing_pads(code_.file(), holder)) add_entry(pad);
    }
    while (holder.range.holds(address) && !instructions_.contains(address)) {
      const std::optional<Instruction> instruction = code_.decode(address);
      if (!instruction || instruction->end() > holder.range.end) return;
      instructions_.emplace(address, *instruction);
      if (instruction->reference != 0) references_.insert(instruction->reference);
      if (instruction->flow != Flow::next) return follow_transfer(*instruction, holder);
      address = instruction->end();
    }
  }

  // A call into the middle of its own function is an assembly idiom for taking the address of what follows.
  bool comes_back(const Instruction& call, const Function& holder) {
    return !(holder.range.holds(call.target) && call.target != holder.range.begin) &&
           !code_.never_returns(call);
  }

  void follow_transfer(const Instruction& instruction, const Function& holder) {
    const bool has_next = holder.range.holds(instruction.end());
    if (instruction.flow == Flow::call) {
      if (!comes_back(instruction, holder)) {
        dead_ends_.insert(instruction.address);
      } else if (has_next) {
        after_calls_.push_back(instruction.end());
      }
      return;
    }
    if (instruction.flow == Flow::branch && has_next) add_leader(instruction.end());
    if (is_inside(instruction.target)) add_leader(instruction.target);
    if (is_computed_jump(instruction)) has_computed_jump_ = true;
  }

  static bool is_computed_jump(const Instruction& instruction) {
    return instruction.flow == Flow::jump && instruction.target == 0;
  }

  // Where instructions start if the function is nothing but code. Empty when anything suggests otherwise.
  std::set<std::uint64_t> instruction_starts() {
    const AddressRange range = function_.range;
    const auto inner_reference = references_.upper_bound(range.begin);
    if (inner_reference != references_.end() && range.holds(*inner_reference)) return {};
    std::set<std::uint64_t> starts;
    for (std::uint64_t address = range.begin; address != range.end;) {
      const auto known = instructions_.lower_bound(address);
      const std::uint64_t limit =
          known != instructions_.end() ? std::min(known->first, range.end) : range.end;
      const auto instruction = limit == address ? known->second : code_.decode(address);
      if (!instruction || (limit != address && instruction->end() > limit)) return {};
      starts.insert(starts.end(), address);
      address = instruction->end();
    }
    return starts;
  }

  // The entries of a jump table are offsets from its start, or else addresses.
  std::optional<std::uint64_t> table_entry(std::uint64_t table, std::size_t index, bool is_relative) const {
    const std::size_t size = is_relative ? sizeof(std::int32_t) : sizeof(std::uint64_t);
    const auto next_reference = references_.upper_bound(table);
    if (next_reference != references_.end() && table + index * size >= *next_reference) return std::nullopt;
    const std::span<const std::uint8_t> bytes = code_.file().bytes_at(table + index * size);
    if (bytes.size() < size) return std::nullopt;
    std::uint64_t entry = 0;
    std::memcpy(&entry, bytes.data(), size);
    return is_relative ? table + static_cast<std::uint64_t>(static_cast<std::int32_t>(entry)) : entry;
  }

  // Reads all data that the function names as if it were a jump table, as far as it points at code. A wrong
  // guess is harmless, because only the starts of instructions are taken. Returns whether it found new cases.
  bool add_switch_cases() {
    if (!has_computed_jump_) return false;
    const std::set<std::uint64_t> starts = instruction_starts();
    for (const std::uint64_t table : references_) {
      if (code_.file().is_code(table)) continue;
      for (const bool is_relative : {true, false}) {
        for (std::size_t index = 0; const auto target = table_entry(table, index, is_relative); ++index) {
          if (starts.contains(*target) && *target != function_.range.begin) {
            cases_.insert(*target);
            add_leader(*target);
          } else if (function_.range.holds(*target) || !code_.file().is_code(*target)) {
            break;  // Other code may be a case in the cold part, so the table goes on past that.
          }
        }
      }
    }
    return !pending_.empty();
  }

  FlowGraph build_graph() const {
    FlowGraph graph;
    for (const auto& [address, instruction] : instructions_) {
      const std::uint64_t previous_end = graph.instructions.empty() ? 0 : graph.instructions.back().end();
      // A jump over a prefix lands inside another instruction, where a breakpoint would change that one.
      if (address < previous_end) continue;
      if (address > previous_end || leaders_.contains(address)) {
        BasicBlock& block = graph.blocks.emplace_back();
        block.range.begin = address;
        block.first_instruction = graph.instructions.size();
        block.is_entry = entries_.contains(address);
      }
      graph.instructions.push_back(instruction);
      graph.blocks.back().range.end = instruction.end();
      ++graph.blocks.back().instruction_count;
    }
    for (std::size_t index = 0; index < graph.blocks.size(); ++index) link_block(graph, index);
    return graph;
  }

  void link_block(FlowGraph& graph, std::size_t index) const {
    BasicBlock& block = graph.blocks[index];
    const auto link_to = [&](std::uint64_t address) {
      const BasicBlock* successor = find_holding(graph.blocks, address);
      if (successor == nullptr) return false;
      block.successors.push_back(static_cast<std::size_t>(successor - graph.blocks.data()));
      graph.blocks[block.successors.back()].predecessors.push_back(index);
      return true;
    };
    const Instruction& last = graph.instructions_of(block).back();
    if (last.flow <= Flow::branch && !dead_ends_.contains(last.address)) link_to(last.end());
    if (is_computed_jump(last)) {
      for (const std::uint64_t target : cases_) link_to(target);
      block.is_exit = cases_.empty();
    } else if (last.flow == Flow::branch || last.flow == Flow::jump) {
      block.is_exit = !link_to(last.target);
    } else {
      block.is_exit = last.flow == Flow::leave;
    }
  }

  MachineCode& code_;
  const Function& function_;
  std::map<std::uint64_t, Instruction> instructions_;
  std::set<const Function*> visited_;
  std::set<std::uint64_t> leaders_;
  std::set<std::uint64_t> entries_;
  std::set<std::uint64_t> cases_;
  std::set<std::uint64_t> references_;
  std::set<std::uint64_t> dead_ends_;  // Calls that do not come back.
  std::vector<std::uint64_t> pending_;
  std::vector<std::uint64_t> after_calls_;
  bool has_computed_jump_ = false;
};

}  // namespace

FlowGraph trace_function(MachineCode& code, const Function& function) {
  return FlowTracer(code, function).trace();
}

}  // namespace coppice::detail
