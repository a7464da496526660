// Names functions from a module's symbol table, for a test binary that runs alone and so has no libdw.
#include <fcntl.h>
#include <link.h>
#include <unistd.h>

#include <algorithm>

#include "base/failure.hpp"
#include "base/function_name.hpp"
#include "session/symbols.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t max_symbol_bytes = 4096;
constexpr std::size_t max_table_bytes = 1 << 28;

// What the file lacks comes out as zeros.
template <class T>
std::vector<T> read_table(int file, std::uint64_t offset, std::size_t count) {
  std::vector<T> table(std::min(count, max_table_bytes / sizeof(T)));
  if (pread(file, table.data(), table.size() * sizeof(T), static_cast<off_t>(offset)) < 0)
    table.assign(table.size(), {});
  return table;
}

// Of several names for one function, a sanitizer's own is preferred to the one that it stands in for.
std::string symbol_holding(int file, std::uint64_t address) {
  const ElfW(Ehdr) header = read_table<ElfW(Ehdr)>(file, 0, 1)[0];
  const std::vector<ElfW(Shdr)> sections = read_table<ElfW(Shdr)>(file, header.e_shoff, header.e_shnum);
  std::string name;
  for (const ElfW(Shdr) & section : sections) {
    if ((section.sh_type != SHT_SYMTAB && section.sh_type != SHT_DYNSYM) ||
        section.sh_link >= sections.size())
      continue;
    for (const ElfW(Sym) & symbol :
         read_table<ElfW(Sym)>(file, section.sh_offset, section.sh_size / sizeof(ElfW(Sym)))) {
      if (ELF64_ST_TYPE(symbol.st_info) != STT_FUNC || address - symbol.st_value >= symbol.st_size) continue;
      std::vector<char> text =
          read_table<char>(file, sections[section.sh_link].sh_offset + symbol.st_name, max_symbol_bytes);
      text.back() = '\0';
      if (!name.starts_with("__")) name = text.data();
    }
  }
  return name;
}

// The demangler gives up on some templates, and their frames must still be known as not the user's.
std::string readable_name(const std::string& symbol) {
  const std::string name = function_name(symbol);
  const std::string outermost = std::string(outermost_name(symbol)) + "::";
  return (outermost == "std::" || outermost == "coppice::") && !name.starts_with(outermost) ? outermost + name
                                                                                            : name;
}

}  // namespace

std::vector<Frame> Symbols::resolve(const std::string& module, std::uint64_t address) {
  const int file = open(module.c_str(), O_RDONLY | O_CLOEXEC);
  const std::string symbol = symbol_holding(file, address);
  if (file >= 0) close(file);
  return {{symbol.empty() ? "a function" : readable_name(symbol), module}};
}

}  // namespace coppice::detail
