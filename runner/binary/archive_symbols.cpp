// Reads each member's symbol table with libelf.
#include "runner/binary/archive_symbols.hpp"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

namespace coppice::detail {
namespace {

void add_member_symbols(Elf* member, ArchiveSymbols& symbols) {
  for (Elf_Scn* section = nullptr; (section = elf_nextscn(member, section)) != nullptr;) {
    GElf_Shdr header{};
    if (gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_SYMTAB) continue;
    Elf_Data* data = elf_getdata(section, nullptr);
    GElf_Sym symbol{};
    for (int index = 1; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
      const char* name = elf_strptr(member, header.sh_link, symbol.st_name);
      if (name == nullptr) continue;
      if (symbol.st_shndx == SHN_UNDEF) {
        symbols.imported.emplace(name);
      } else if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC) {
        symbols.defined.emplace(name);
        if (GELF_ST_BIND(symbol.st_info) == STB_GLOBAL) symbols.exported.emplace(name);
      }
    }
  }
}

}  // namespace

ArchiveSymbols archive_symbols(const std::string& path) {
  ArchiveSymbols symbols;
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return symbols;
  elf_version(EV_CURRENT);
  Elf* archive = elf_begin(descriptor, ELF_C_READ, nullptr);
  Elf_Cmd command = elf_kind(archive) == ELF_K_AR ? ELF_C_READ : ELF_C_NULL;
  while (Elf* member = elf_begin(descriptor, command, archive)) {
    if (elf_kind(member) == ELF_K_ELF) add_member_symbols(member, symbols);
    command = elf_next(member);
    elf_end(member);
  }
  elf_end(archive);
  close(descriptor);
  return symbols;
}

}  // namespace coppice::detail
