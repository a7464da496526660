// Goes from lines to their code, and from the code to the points of the functions that hold it.
#include "runner/binary/line_map.hpp"

#include <cstring>
#include <set>
#include <tuple>
#include <utility>

#include "runner/binary/function_points.hpp"
#include "runner/binary/line_code.hpp"

namespace coppice::detail {
namespace {

// A function with more callers than this is run by most inputs anyway. The number is a guess.
constexpr std::size_t max_callers = 256;

// In branches. Both are guesses.
constexpr int farthest_approach = 5;
constexpr int distance_of_a_call = 3;

// Walks back from the blocks that hold `addresses`.
void add_approaches(FunctionPoints& function, const std::vector<std::uint64_t>& addresses, int distance,
                    std::map<std::uint64_t, int>& approaches) {
  const std::vector<BasicBlock>& blocks = function.graph().blocks;
  std::set<const BasicBlock*> seen;
  std::vector<const BasicBlock*> next;
  for (const std::uint64_t address : addresses) {
    const BasicBlock* block = find_holding(blocks, address);
    if (block != nullptr && seen.insert(block).second) next.push_back(block);
  }
  for (; distance <= farthest_approach; ++distance) {
    std::set<std::uint64_t> points;
    std::vector<AddressRange> unobserved;
    for (std::vector<const BasicBlock*> pending = std::exchange(next, {}); !pending.empty();) {
      const BasicBlock& block = *pending.back();
      pending.pop_back();
      function.add_witnesses({block.range.begin, block.range.begin + 1}, points, unobserved);
      for (const std::size_t earlier : block.predecessors) {
        if (seen.insert(&blocks[earlier]).second)
          (blocks[earlier].successors.size() > 1 ? next : pending).push_back(&blocks[earlier]);
      }
    }
    for (const std::uint64_t point : points) {
      int& known = approaches.try_emplace(point, distance).first->second;
      known = std::min(known, distance);
    }
  }
}

class LineMapper {
 public:
  LineMapper(DebugInfo& info, PointKind kind) : info_(info), code_(info.module()), kind_(kind) {}

  LineMap map(const std::vector<LineCode>& lines, const std::vector<LineCode>& surrounding) {
    LineMap result;
    std::set<std::uint64_t> listed;
    std::map<FunctionPoints*, std::vector<std::uint64_t>> targets;
    for (const LineCode& line : lines) {
      const LinePoints& mapped = result.lines.emplace_back(points_of(line));
      listed.insert(mapped.points.begin(), mapped.points.end());
      for (const AddressRange& range : line.code) targets[function_at(range.begin)].push_back(range.begin);
    }
    targets.erase(nullptr);
    for (const auto& [function, addresses] : targets)
      add_approaches(*function, addresses, 0, result.approaches);
    std::erase_if(result.approaches, [&](const auto& approach) { return listed.contains(approach.first); });
    for (const LineCode& line : surrounding) result.surrounding.push_back(points_of(line));
    const auto not_yet_listed = [&](std::set<std::uint64_t> points) {
      std::erase_if(points, [&](std::uint64_t point) { return !listed.insert(point).second; });
      return std::vector(points.begin(), points.end());
    };
    std::set<std::uint64_t> same_function;
    for (const auto& [start, function] : changed_) function.add_all(same_function);
    result.same_function = not_yet_listed(same_function);
    result.callers = not_yet_listed(points_of_callers(result.approaches));
    return result;
  }

  FunctionPoints* function_at(std::uint64_t address) {
    const Function* function = whole_function(address);
    if (function == nullptr) return nullptr;
    return &changed_.try_emplace(function->range.begin, code_, *function, kind_).first->second;
  }

 private:
  // For a cold part, the function that it was taken from.
  const Function* whole_function(std::uint64_t address) {
    if (const Function* part = code_.function_holding(address);
        part != nullptr && !part->symbols.empty() && !part->is_cold_part())
      return part;
    CompilationUnit* unit = info_.unit_holding(address);
    std::vector<Dwarf_Die> calls = unit != nullptr ? unit->calls_at(address) : std::vector<Dwarf_Die>{};
    return code_.function_holding(calls.empty() ? address : unit->code_of(&calls.front()).front().begin);
  }

  LinePoints points_of(const LineCode& line) {
    std::set<std::uint64_t> points;
    std::vector<AddressRange> unobserved;
    for (const AddressRange& range : line.code) {
      if (FunctionPoints* function = function_at(range.begin))
        function->add_witnesses(range, points, unobserved);
    }
    return {line.file, line.line, !line.code.empty(), {points.begin(), points.end()}, std::move(unobserved)};
  }

  // Looks for the bytes of a call or a tail call, which is far quicker than disassembling everything.
  std::set<const Function*> likely_callers() {
    constexpr std::size_t call_size = 5;
    std::set<const Function*> callers;
    for (const ElfSection& section : code_.file().sections()) {
      for (std::size_t at = 0; section.executable && at + call_size <= section.bytes.size(); ++at) {
        if (section.bytes[at] != 0xe8 && section.bytes[at] != 0xe9) continue;
        std::int32_t distance = 0;
        std::memcpy(&distance, &section.bytes[at + 1], sizeof distance);
        Instruction call;
        call.address = section.range.begin + at;
        call.target = call.address + call_size + static_cast<std::uint64_t>(distance);
        if (!changed_.contains(code_.callee_of(call))) continue;
        if (const Function* caller = whole_function(call.address)) callers.insert(caller);
        if (callers.size() == max_callers) return callers;
      }
    }
    return callers;
  }

  std::set<std::uint64_t> points_of_callers(std::map<std::uint64_t, int>& approaches) {
    std::set<std::uint64_t> points;
    if (changed_.empty()) return points;
    for (const Function* function : likely_callers()) {
      FunctionPoints caller(code_, *function, kind_);
      std::vector<std::uint64_t> calls;
      for (const Instruction& instruction : caller.graph().instructions) {
        if (instruction.target != 0 && changed_.contains(code_.callee_of(instruction)))
          calls.push_back(instruction.address);
      }
      if (calls.empty()) continue;
      caller.add_all(points);
      add_approaches(caller, calls, distance_of_a_call, approaches);
    }
    return points;
  }

  DebugInfo& info_;
  MachineCode code_;
  PointKind kind_;
  std::map<std::uint64_t, FunctionPoints> changed_;  // By the function's start.
};

// The first byte of each piece.
std::vector<LineCode> code_of_regions(DebugInfo& info, const std::vector<SourceRegion>& regions) {
  LinesByFile wanted;
  for (const auto& [file, range] : regions) wanted[file].push_back({range.begin.line, range.end.line});
  const std::vector<LineCode> lines = find_line_code(info, wanted);
  std::vector<LineCode> codes;
  for (const auto& [file, range] : regions) {
    LineCode& code = codes.emplace_back(LineCode{file, range.begin.line, {}});
    const auto is_before = [&](const LineCode& line) {
      return std::tie(line.file, line.line) < std::tie(code.file, code.line);
    };
    for (auto line = std::ranges::partition_point(lines, is_before);
         line != lines.end() && line->file == file && line->line <= range.end.line; ++line) {
      for (const auto& [column, address] : line->starts) {
        if (range.holds({line->line, column})) code.code.push_back({address, address + 1});
      }
    }
  }
  return codes;
}

}  // namespace

LineMap map_changed_lines(const std::string& module_path, const LinesByFile& changed, PointKind kind,
                          const LinesByFile& surrounding) {
  DebugInfo info(module_path);
  LineMap result;
  if (info.units().empty()) {
    result.unavailable = module_path + " has no debug information. Build it with -g, and do not strip it.";
  } else if (!info.module().is_x86_64()) {
    result.unavailable = module_path + " is not x86-64 code, the only kind whose lines can be mapped.";
  } else if (const std::vector<LineCode> lines = find_line_code(info, changed); !lines.empty()) {
    result =
        LineMapper(info, kind)
            .map(lines, surrounding.empty() ? std::vector<LineCode>() : find_line_code(info, surrounding));
  }
  return result;
}

LineMap map_regions(const std::string& module_path, const std::vector<SourceRegion>& regions) {
  DebugInfo info(module_path);
  return LineMapper(info, PointKind::compiler).map(code_of_regions(info, regions), {});
}

std::vector<bool> may_have_run(const std::string& module_path, const std::vector<SourceRegion>& regions,
                               const std::vector<std::uint64_t>& hits) {
  DebugInfo info(module_path);
  LineMapper mapper(info, PointKind::compiler);
  std::map<const FunctionPoints*, std::vector<bool>> blocks;
  const auto may_run = [&](AddressRange range) {
    const FunctionPoints* function = mapper.function_at(range.begin);
    const BasicBlock* block =
        function != nullptr ? find_holding(function->graph().blocks, range.begin) : nullptr;
    if (block == nullptr) return false;
    const auto [known, is_new] = blocks.try_emplace(function);
    if (is_new) known->second = function->blocks_that_may_have_run(hits);
    return static_cast<bool>(
        known->second[static_cast<std::size_t>(block - function->graph().blocks.data())]);
  };
  std::vector<bool> answers;
  for (const LineCode& region : code_of_regions(info, regions))
    answers.push_back(std::ranges::any_of(region.code, may_run));
  return answers;
}

}  // namespace coppice::detail
