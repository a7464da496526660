// Finds GOT entries through the relocations that the module's dynamic section lists.
#include "coverage/imports.hpp"

#include <link.h>

#include "coverage/pages.hpp"

namespace coppice::detail {
namespace {

std::uint64_t dynamic_value(const LoadedModule& module, std::int64_t tag) {
  const auto* entry = reinterpret_cast<const ElfW(Dyn)*>(module.dynamic_section);
  for (; entry != nullptr && entry->d_tag != DT_NULL; ++entry) {
    if (entry->d_tag == tag) return entry->d_un.d_val;
  }
  return 0;
}

// Some dynamic linkers add the load bias to these entries in place, and some do not.
template <class T>
const T* dynamic_table(const LoadedModule& module, std::int64_t tag) {
  const std::uint64_t address = dynamic_value(module, tag);
  return reinterpret_cast<const T*>(address < module.load_bias ? address + module.load_bias : address);
}

bool overwrite_import(const LoadedModule& module, std::uint64_t address, const void* replacement) {
  const AddressRange entry{address, address + sizeof replacement};
  // The dynamic linker leaves the last, partial page of the range writable.
  const bool read_only = module.relro.holds(address) && address < page_start(module.relro.end);
  if (read_only && !protect_pages(entry, PROT_READ | PROT_WRITE)) return false;
  __atomic_store_n(reinterpret_cast<const void**>(address), replacement, __ATOMIC_RELAXED);
  if (read_only) protect_pages(entry, PROT_READ);
  return true;
}

// Returns zero for a relocation that does not fill a GOT entry.
std::size_t imported_symbol([[maybe_unused]] const ElfW(Rela) & relocation) {
#if defined(__x86_64__) || defined(__aarch64__)
  const auto type = ELF64_R_TYPE(relocation.r_info);
  if (type == R_X86_64_JUMP_SLOT || type == R_X86_64_GLOB_DAT || type == R_AARCH64_JUMP_SLOT ||
      type == R_AARCH64_GLOB_DAT) {
    return ELF64_R_SYM(relocation.r_info);
  }
#endif
  return 0;
}

}  // namespace

std::size_t redirect_imports(const LoadedModule& module, std::span<const ImportRedirect> redirects) {
  const auto* symbols = dynamic_table<ElfW(Sym)>(module, DT_SYMTAB);
  const auto* names = dynamic_table<char>(module, DT_STRTAB);
  const auto relocations = [&](std::int64_t table, std::int64_t size) {
    return std::span(dynamic_table<ElfW(Rela)>(module, table),
                     dynamic_value(module, size) / sizeof(ElfW(Rela)));
  };

  std::size_t changed = 0;
  for (const auto table : {relocations(DT_JMPREL, DT_PLTRELSZ), relocations(DT_RELA, DT_RELASZ)}) {
    for (const auto& relocation : table) {
      const std::size_t symbol = imported_symbol(relocation);
      if (symbol == 0 || symbols[symbol].st_shndx != SHN_UNDEF) continue;
      for (const ImportRedirect& redirect : redirects) {
        if (redirect.name != names + symbols[symbol].st_name) continue;
        if (overwrite_import(module, module.load_bias + relocation.r_offset, redirect.replacement)) ++changed;
      }
    }
  }
  return changed;
}

}  // namespace coppice::detail
