// The DWARF of one module, from the module itself or from a separate debug file on this machine.
// It uses libdw's low-level interface, which never asks a debuginfod server.
#pragma once

#include <elfutils/libdw.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "runner/binary/elf_file.hpp"
#include "runner/source/position.hpp"

namespace coppice::detail {

// Prepares items for find_holding.
template <class Item>
void sort_by_range(std::vector<Item>& items) {
  // Stable, because several units may claim one inline function, and the linker kept the first.
  std::stable_sort(items.begin(), items.end(),
                   [](const Item& a, const Item& b) { return a.range.begin < b.range.begin; });
  const auto same_start = [](const Item& a, const Item& b) { return a.range.begin == b.range.begin; };
  items.erase(std::unique(items.begin(), items.end(), same_start), items.end());
}

struct LineRow {
  AddressRange range;  // Empty where the statement was merged into the next one's code.
  const char* file;    // As the unit spells it.
  int line;
  bool begins_statement;
  int column = 0;  // 0 if unknown.
};

class CompilationUnit {
 public:
  // With split DWARF, `root` is the skeleton and `entries` is the unit in the .dwo file.
  CompilationUnit(const ElfFile& file, Dwarf_Die root, Dwarf_Die entries);

  // Owns the line table.
  Dwarf_Die* root() { return &root_; }

  // The code of an entry, without the copies that the linker discarded.
  std::vector<AddressRange> code_of(Dwarf_Die* entry) const;

  // The function that holds the address, then each inlined call down to it. Empty when there is none.
  std::vector<Dwarf_Die> calls_at(std::uint64_t address);

  // Every inlined call in the unit.
  std::vector<Dwarf_Die> inlined_calls();
  std::vector<Dwarf_Die> functions_and_inlined_calls();

  // Without those of code that the linker discarded.
  std::vector<LineRow> line_rows();

  // A file name of this unit, made absolute.
  std::string absolute_path(const char* name);

  // The absolute path and the line from which an inlined call was made.
  std::pair<std::string, int> call_site(Dwarf_Die* inlined_call);
  std::pair<const char*, Position> call_position(Dwarf_Die* inlined_call);  // With the file as in a row.

  // The absolute path and the line where a function is defined.
  std::pair<std::string, int> declaration_site(Dwarf_Die* function);

 private:
  struct FunctionRange {
    AddressRange range;
    Dwarf_Die entry;
  };

  const ElfFile* file_;
  Dwarf_Die root_;
  Dwarf_Die entries_;
  std::optional<std::vector<FunctionRange>> functions_;  // Indexed on first use.
};

class DebugInfo {
 public:
  // Throws Error when the module cannot be read. One without debug information has no units.
  explicit DebugInfo(const std::string& module_path);
  DebugInfo(const DebugInfo&) = delete;
  DebugInfo& operator=(const DebugInfo&) = delete;
  ~DebugInfo();

  const ElfFile& module() const { return module_; }
  const ElfFile& dwarf_file() const { return debug_file_ ? *debug_file_ : module_; }
  std::vector<CompilationUnit>& units() { return units_; }
  CompilationUnit* unit_holding(std::uint64_t address);

 private:
  struct UnitRange {
    AddressRange range;
    CompilationUnit* unit;
  };

  ElfFile module_;
  std::optional<ElfFile> debug_file_;
  Dwarf* dwarf_ = nullptr;
  std::vector<CompilationUnit> units_;
  std::vector<UnitRange> unit_ranges_;  // Clang writes no .debug_aranges, so the units are indexed here.
};

}  // namespace coppice::detail
