// Builds source frames from DWARF, with the symbol table as the fallback.
#include "runner/binary/symbolizer.hpp"

#include <dwarf.h>

#include <cstdlib>
#include <tuple>

#include "base/error.hpp"
#include "base/function_name.hpp"
#include "runner/binary/debug_info.hpp"

namespace coppice::detail {
namespace {

// A definition or an inlined copy refers to the declaration, and only that lies inside its namespace.
Dwarf_Die declaration_of(Dwarf_Die entry) {
  constexpr int max_references = 8;  // Real chains have two or three links; a damaged one may loop.
  Dwarf_Attribute reference;
  for (int followed = 0; followed < max_references; ++followed) {
    if (dwarf_attr(&entry, DW_AT_abstract_origin, &reference) == nullptr &&
        dwarf_attr(&entry, DW_AT_specification, &reference) == nullptr) {
      break;
    }
    dwarf_formref_die(&reference, &entry);
  }
  return entry;
}

std::vector<Frame> frames_at(DebugInfo& info, std::uint64_t address) {
  std::vector<Frame> frames;
  Frame frame;
  if (CompilationUnit* unit = info.unit_holding(address)) {
    if (Dwarf_Line* line = dwarf_getsrc_die(unit->root(), address)) {
      frame.file = unit->absolute_path(dwarf_linesrc(line, nullptr, nullptr));
      dwarf_lineno(line, &frame.line);
    }
    for (std::vector<Dwarf_Die> calls = unit->calls_at(address); !calls.empty(); calls.pop_back()) {
      frame.function = name_of_entry(calls.back());
      if (calls.size() == 1) break;
      frames.push_back(frame);
      std::tie(frame.file, frame.line) = unit->call_site(&calls.back());
    }
  }
  // A mangled symbol is qualified even where the debug information is only line tables.
  const FunctionSymbol* symbol = info.module().function_holding(address);
  if (symbol != nullptr && frame.function.find("::") == std::string::npos &&
      (frame.function.empty() || symbol->name.starts_with("_Z"))) {
    frame.function = function_name(symbol->name);
  }
  if (!frame.function.empty() || !frame.file.empty()) frames.push_back(frame);
  return frames;
}

}  // namespace

std::string name_of_entry(Dwarf_Die entry) {
  Dwarf_Attribute attribute;
  for (const unsigned kind : {DW_AT_linkage_name, DW_AT_MIPS_linkage_name}) {
    const char* symbol = dwarf_formstring(dwarf_attr_integrate(&entry, kind, &attribute));
    if (symbol != nullptr) return function_name(symbol);
  }

  // GCC gives no linkage name to what has internal linkage, so the enclosing scopes are spelled out.
  const char* own_name = dwarf_diename(&entry);
  const char* unnamed = dwarf_tag(&entry) == DW_TAG_namespace ? "(anonymous namespace)" : "{unnamed}";
  std::string name = own_name != nullptr ? own_name : unnamed;
  Dwarf_Die declaration = declaration_of(entry);
  Dwarf_Die* scopes = nullptr;
  const int count = dwarf_getscopes_die(&declaration, &scopes);
  for (int outer = 1; outer < count - 1; ++outer) {  // The first is the entry, and the last is the unit.
    if (dwarf_tag(&scopes[outer]) == DW_TAG_lexical_block) continue;
    name.insert(0, name_of_entry(scopes[outer]) + "::");
    break;
  }
  std::free(scopes);
  return name;
}

Symbolizer::Symbolizer() = default;
Symbolizer::~Symbolizer() = default;

std::vector<Frame> Symbolizer::resolve(const std::string& module_path, std::uint64_t address) {
  const auto [module, is_new] = modules_.try_emplace(module_path);
  if (is_new) {
    try {
      module->second = std::make_unique<DebugInfo>(module_path);
    } catch (const Error&) {
      return {};  // A failure is still worth reporting without its frames.
    }
  }
  return module->second ? frames_at(*module->second, address) : std::vector<Frame>{};
}

}  // namespace coppice::detail
