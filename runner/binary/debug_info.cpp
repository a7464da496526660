// Finds a module's DWARF, and indexes its units and functions by address.
#include "runner/binary/debug_info.hpp"

#include <dwarf.h>
#include <elfutils/libdwelf.h>

#include <algorithm>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

std::string build_id_of(const ElfFile& file) {
  const void* bytes = nullptr;
  const ssize_t size = dwelf_elf_gnu_build_id(file.handle(), &bytes);
  return size > 0 ? to_hex({static_cast<const char*>(bytes), static_cast<std::size_t>(size)}) : "";
}

// Looks where gdb does.
std::optional<ElfFile> separate_debug_file(const ElfFile& module) {
  const std::string root = "/usr/lib/debug";
  const std::string id = build_id_of(module);
  std::vector<std::string> paths;
  if (!id.empty()) paths.push_back(root + "/.build-id/" + id.substr(0, 2) + "/" + id.substr(2) + ".debug");
  GElf_Word checksum = 0;
  if (const char* link = dwelf_elf_gnu_debuglink(module.handle(), &checksum)) {
    const std::string directory = std::filesystem::absolute(module.path()).parent_path();
    for (const std::string& place : {directory, directory + "/.debug", root + directory}) {
      paths.push_back(place + "/" + link);
    }
  }
  for (const std::string& path : paths) {
    try {
      ElfFile file(path);
      if (build_id_of(file) == id) return file;
    } catch (const Error&) {
      continue;  // Most of these places are empty.
    }
  }
  return std::nullopt;
}

void append_descendants(Dwarf_Die parent, int tag, std::vector<Dwarf_Die>& found) {
  Dwarf_Die child;
  for (int end = dwarf_child(&parent, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    if (dwarf_tag(&child) == tag) found.push_back(child);
    append_descendants(child, tag, found);
  }
}

bool append_inlined_calls(Dwarf_Die scope, std::uint64_t address, std::vector<Dwarf_Die>& calls) {
  Dwarf_Die child;
  for (int end = dwarf_child(&scope, &child); end == 0; end = dwarf_siblingof(&child, &child)) {
    const int tag = dwarf_tag(&child);
    if (tag == DW_TAG_inlined_subroutine && dwarf_haspc(&child, address) == 1) {
      calls.push_back(child);
      append_inlined_calls(child, address, calls);
      return true;
    }
    if (tag == DW_TAG_lexical_block && append_inlined_calls(child, address, calls)) return true;
  }
  return false;
}

Dwarf_Word number_attribute(Dwarf_Die* entry, unsigned name) {
  Dwarf_Attribute attribute;
  Dwarf_Word value = 0;
  dwarf_formudata(dwarf_attr(entry, name, &attribute), &value);
  return value;
}

}  // namespace

CompilationUnit::CompilationUnit(const ElfFile& file, Dwarf_Die root, Dwarf_Die entries)
    : file_(&file), root_(root), entries_(entries) {}

std::vector<AddressRange> CompilationUnit::code_of(Dwarf_Die* entry) const {
  std::vector<AddressRange> ranges;
  Dwarf_Addr base = 0;
  Dwarf_Addr begin = 0;
  Dwarf_Addr end = 0;
  for (std::ptrdiff_t next = 0; (next = dwarf_ranges(entry, next, &base, &begin, &end)) > 0;) {
    if (begin < end && file_->is_code(begin)) ranges.push_back({begin, end});
  }
  return ranges;
}

std::vector<Dwarf_Die> CompilationUnit::inlined_calls() {
  std::vector<Dwarf_Die> calls;
  append_descendants(entries_, DW_TAG_inlined_subroutine, calls);
  return calls;
}

std::vector<Dwarf_Die> CompilationUnit::functions_and_inlined_calls() {
  std::vector<Dwarf_Die> entries = inlined_calls();
  append_descendants(entries_, DW_TAG_subprogram, entries);
  return entries;
}

std::vector<LineRow> CompilationUnit::line_rows() {
  struct Code {
    AddressRange range;
  };
  std::vector<Code> kept;
  for (const AddressRange& range : code_of(&root_)) kept.push_back({range});
  sort_by_range(kept);
  Dwarf_Lines* table = nullptr;
  std::size_t count = 0;
  if (dwarf_getsrclines(&root_, &table, &count) != 0) return {};
  std::vector<LineRow> rows;
  for (std::size_t index = 0; index + 1 < count; ++index) {
    Dwarf_Line* raw = dwarf_onesrcline(table, index);
    LineRow row{{}, dwarf_linesrc(raw, nullptr, nullptr), 0, false};
    bool ends_sequence = false;
    dwarf_lineendsequence(raw, &ends_sequence);
    dwarf_lineno(raw, &row.line);
    dwarf_linecol(raw, &row.column);
    dwarf_linebeginstatement(raw, &row.begins_statement);
    dwarf_lineaddr(raw, &row.range.begin);
    dwarf_lineaddr(dwarf_onesrcline(table, index + 1), &row.range.end);
    if (!ends_sequence && find_holding(kept, row.range.begin) != nullptr) rows.push_back(row);
  }
  return rows;
}

// dwarf_getscopes would walk the unit for each address, and misses the members of local classes.
std::vector<Dwarf_Die> CompilationUnit::calls_at(std::uint64_t address) {
  if (!functions_) {
    functions_.emplace();
    std::vector<Dwarf_Die> entries;
    append_descendants(entries_, DW_TAG_subprogram, entries);
    for (Dwarf_Die& entry : entries) {
      for (const AddressRange& range : code_of(&entry)) functions_->push_back({range, entry});
    }
    sort_by_range(*functions_);
  }
  const FunctionRange* function = find_holding(*functions_, address);
  if (function == nullptr) return {};
  std::vector<Dwarf_Die> calls{function->entry};
  append_inlined_calls(function->entry, address, calls);
  return calls;
}

std::string CompilationUnit::absolute_path(const char* name) {
  if (name == nullptr) return {};
  Dwarf_Attribute attribute;
  const char* directory = dwarf_formstring(dwarf_attr(&root_, DW_AT_comp_dir, &attribute));
  return (std::filesystem::path(directory != nullptr ? directory : "") / name).lexically_normal();
}

std::pair<std::string, int> CompilationUnit::call_site(Dwarf_Die* inlined_call) {
  const auto [file, position] = call_position(inlined_call);
  return {absolute_path(file), position.line};
}

std::pair<const char*, Position> CompilationUnit::call_position(Dwarf_Die* inlined_call) {
  Dwarf_Files* files = nullptr;
  dwarf_getsrcfiles(&root_, &files, nullptr);
  return {dwarf_filesrc(files, number_attribute(inlined_call, DW_AT_call_file), nullptr, nullptr),
          {static_cast<int>(number_attribute(inlined_call, DW_AT_call_line)),
           static_cast<int>(number_attribute(inlined_call, DW_AT_call_column))}};
}

// dwarf_decl_file takes file 0, which is the main source in DWARF 5, for none.
std::pair<std::string, int> CompilationUnit::declaration_site(Dwarf_Die* function) {
  Dwarf_Files* files = nullptr;
  Dwarf_Attribute attribute;
  Dwarf_Word index = 0;
  int line = 0;
  if (dwarf_getsrcfiles(&root_, &files, nullptr) != 0 || dwarf_decl_line(function, &line) != 0 ||
      dwarf_formudata(dwarf_attr_integrate(function, DW_AT_decl_file, &attribute), &index) != 0)
    return {};
  return {absolute_path(dwarf_filesrc(files, index, nullptr, nullptr)), line};
}

DebugInfo::DebugInfo(const std::string& module_path) : module_(module_path) {
  if (module_.section(".debug_info") == nullptr) debug_file_ = separate_debug_file(module_);
  dwarf_ = dwarf_begin_elf(dwarf_file().handle(), DWARF_C_READ, nullptr);

  Dwarf_CU* unit = nullptr;
  std::uint8_t type = 0;
  Dwarf_Die root;
  Dwarf_Die split;
  while (dwarf_get_units(dwarf_, unit, &unit, nullptr, &type, &root, &split) == 0) {
    if (type != DW_UT_compile && type != DW_UT_skeleton) continue;
    units_.emplace_back(module_, root, split.addr != nullptr ? split : root);
  }
  for (CompilationUnit& each : units_) {
    for (const AddressRange& range : each.code_of(each.root())) unit_ranges_.push_back({range, &each});
  }
  sort_by_range(unit_ranges_);
}

DebugInfo::~DebugInfo() { dwarf_end(dwarf_); }

CompilationUnit* DebugInfo::unit_holding(std::uint64_t address) {
  const UnitRange* found = find_holding(unit_ranges_, address);
  return found != nullptr ? found->unit : nullptr;
}

}  // namespace coppice::detail
