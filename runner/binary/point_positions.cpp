#include "runner/binary/point_positions.hpp"

#include <cstring>
#include <unordered_map>

#include "runner/binary/machine_code.hpp"

namespace coppice::detail {
namespace {

struct CoverageCall {
  AddressRange range;  // It ends at the point.
  bool is_clangs;
  bool has_position = false;
};

// Bytes within other instructions would have to hold a callback's exact distance to be mistaken for a call.
std::vector<CoverageCall> find_coverage_calls(const ElfFile& file) {
  std::unordered_map<std::uint64_t, bool> callbacks;  // Whether each is Clang's.
  for (const FunctionSymbol& symbol : file.functions()) {
    if (names_coverage_callback(symbol.name)) callbacks[symbol.range.begin] = symbol.name.ends_with("guard");
  }
  for (const Relocation& relocation : file.relocations()) {
    if (names_coverage_callback(relocation.symbol))
      callbacks[relocation.address] = relocation.symbol.ends_with("guard");
  }
  MachineCode code(file);
  std::vector<CoverageCall> calls;
  for (const ElfSection& section : file.sections()) {
    for (std::size_t at = 1; section.executable && at + 5 <= section.bytes.size(); ++at) {
      const bool is_direct = section.bytes[at] == 0xe8;
      if (!is_direct && (section.bytes[at] != 0x15 || section.bytes[at - 1] != 0xff)) continue;
      std::int32_t distance = 0;
      std::memcpy(&distance, &section.bytes[at + 1], sizeof distance);
      const std::uint64_t end = section.range.begin + at + 5;
      Instruction call;
      (is_direct ? call.target : call.reference) = end + static_cast<std::uint64_t>(distance);
      if (const auto callback = callbacks.find(code.callee_of(call)); callback != callbacks.end())
        calls.push_back({{end - (is_direct ? 5 : 6), end}, callback->second});
    }
  }
  sort_by_range(calls);
  return calls;
}

std::span<CoverageCall> calls_within(std::vector<CoverageCall>& calls, AddressRange range) {
  const auto end_of = [](const CoverageCall& call) { return call.range.end; };
  return {std::ranges::upper_bound(calls, range.begin, {}, end_of),
          std::ranges::upper_bound(calls, range.end, {}, end_of)};
}

}  // namespace

std::map<std::string, std::vector<PointPosition>> find_point_positions(DebugInfo& info) {
  std::vector<CoverageCall> calls = find_coverage_calls(info.module());
  std::map<std::string, std::vector<PointPosition>> positions;
  for (CompilationUnit& unit : info.units()) {
    const auto has_calls = [&](AddressRange range) { return !calls_within(calls, range).empty(); };
    if (std::ranges::none_of(unit.code_of(unit.root()), has_calls)) continue;
    std::unordered_map<const char*, std::vector<PointPosition>*> files;  // libdw keeps one copy of each name.
    const auto add = [&](const CoverageCall& call, const char* file, Position position) {
      if (position.line == 0 || position.column == 0) return;
      const auto [known, is_new] = files.try_emplace(file);
      if (is_new) known->second = &positions[unit.absolute_path(file)];
      known->second->push_back({call.range.end, position});
    };
    // GCC gives a call the position of what follows it, which may have been hoisted out of an arm, or else
    // that of the code before it. Only the start of a statement stays where it is.
    std::optional<LineRow> statement;
    for (const LineRow& row : unit.line_rows()) {
      if (row.begins_statement) statement = row;
      for (CoverageCall& call : calls_within(calls, row.range)) {
        call.has_position = call.is_clangs || (statement && statement->range.begin == call.range.begin);
        const LineRow& telling = call.is_clangs || !statement ? row : *statement;
        if (call.has_position) add(call, telling.file, {telling.line, telling.column});
      }
    }
    for (Dwarf_Die& inlined : unit.inlined_calls()) {
      for (const AddressRange& range : unit.code_of(&inlined)) {
        const std::span<CoverageCall> within = calls_within(calls, range);
        if (within.empty()) continue;
        const auto [file, position] = unit.call_position(&inlined);
        for (const CoverageCall& call : within) {
          if (call.has_position) add(call, file, position);
        }
      }
    }
  }
  return positions;
}

}  // namespace coppice::detail
