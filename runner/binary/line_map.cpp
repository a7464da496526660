// Goes from lines to their code, and from the code to the points of the functions that hold it.
#include "runner/binary/line_map.hpp"

#include <cstring>
#include <set>

#include "runner/binary/function_points.hpp"
#include "runner/binary/line_code.hpp"

namespace coppice::detail {
namespace {

// A function with more callers than this is run by most inputs anyway. The number is a guess.
constexpr std::size_t max_callers = 256;

class LineMapper {
 public:
  LineMapper(DebugInfo& info, PointKind kind) : info_(info), code_(info.module()), kind_(kind) {}

  LineMap map(const std::vector<LineCode>& lines) {
    LineMap result;
    std::set<std::uint64_t> listed;
    for (const LineCode& line : lines) {
      const std::set<std::uint64_t> points = points_of(line);
      result.lines.push_back({line.file, line.line, !line.code.empty(), {points.begin(), points.end()}});
      listed.insert(points.begin(), points.end());
    }
    const auto not_yet_listed = [&](std::set<std::uint64_t> points) {
      std::erase_if(points, [&](std::uint64_t point) { return !listed.insert(point).second; });
      return std::vector(points.begin(), points.end());
    };
    std::set<std::uint64_t> same_function;
    for (const auto& [start, function] : changed_) function.add_all(same_function);
    result.same_function = not_yet_listed(same_function);
    result.callers = not_yet_listed(points_of_callers());
    return result;
  }

 private:
  // For a cold part, the function that it was taken from.
  const Function* whole_function(std::uint64_t address) {
    CompilationUnit* unit = info_.unit_holding(address);
    std::vector<Dwarf_Die> calls = unit != nullptr ? unit->calls_at(address) : std::vector<Dwarf_Die>{};
    return code_.function_holding(calls.empty() ? address : unit->code_of(&calls.front()).front().begin);
  }

  std::set<std::uint64_t> points_of(const LineCode& line) {
    std::set<std::uint64_t> points;
    for (const AddressRange& range : line.code) {
      const Function* function = whole_function(range.begin);
      if (function == nullptr) continue;
      const auto entry = changed_.try_emplace(function->range.begin, code_, *function, kind_).first;
      entry->second.add_witnesses(range, points);
    }
    return points;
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

  std::set<std::uint64_t> points_of_callers() {
    std::set<std::uint64_t> points;
    if (changed_.empty()) return points;
    for (const Function* function : likely_callers()) {
      const FunctionPoints caller(code_, *function, kind_);
      const auto calls_changed = [&](const Instruction& instruction) {
        return instruction.target != 0 && changed_.contains(code_.callee_of(instruction));
      };
      if (std::ranges::any_of(caller.graph().instructions, calls_changed)) caller.add_all(points);
    }
    return points;
  }

  DebugInfo& info_;
  MachineCode code_;
  PointKind kind_;
  std::map<std::uint64_t, FunctionPoints> changed_;  // By the function's start.
};

}  // namespace

LineMap map_changed_lines(const std::string& module_path, const LinesByFile& changed, PointKind kind) {
  DebugInfo info(module_path);
  LineMap result;
  if (info.units().empty()) {
    result.unavailable = module_path + " has no debug information. Build it with -g, and do not strip it.";
  } else if (!info.module().is_x86_64()) {
    result.unavailable = module_path + " is not x86-64 code, the only kind whose lines can be mapped.";
  } else if (const std::vector<LineCode> lines = find_line_code(info, changed); !lines.empty()) {
    result = LineMapper(info, kind).map(lines);
  }
  return result;
}

}  // namespace coppice::detail
