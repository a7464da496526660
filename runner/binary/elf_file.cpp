// Reads ELF files with libelf.
#include "runner/binary/elf_file.hpp"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/error.hpp"

namespace coppice::detail {
namespace {

GElf_Shdr section_header(Elf_Scn* section) {
  GElf_Shdr header{};
  gelf_getshdr(section, &header);
  return header;
}

std::string_view elf_string(Elf* elf, std::size_t table, std::size_t offset) {
  const char* text = elf_strptr(elf, table, offset);
  return text != nullptr ? text : "";
}

}  // namespace

void ElfFile::Closer::operator()(Elf* elf) const { elf_end(elf); }

ElfFile::ElfFile(const std::string& path) : path_(path) {
  const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) {
    throw Error("cannot read " + path + ": " + std::strerror(errno) + ". Build it, or correct the path.");
  }
  elf_version(EV_CURRENT);
  elf_.reset(elf_begin(descriptor, ELF_C_READ_MMAP, nullptr));
  elf_cntl(handle(), ELF_C_FDREAD);  // After this, libelf does not use the descriptor.
  close(descriptor);

  GElf_Ehdr header{};
  if (gelf_getehdr(handle(), &header) == nullptr) {
    throw Error(path + " is not an ELF file. Name an executable or a shared library.");
  }
  is_x86_64_ = header.e_machine == EM_X86_64 && header.e_ident[EI_CLASS] == ELFCLASS64;
  is_fixed_address_ = header.e_type == ET_EXEC;
  read_sections();
  read_functions();
}

void ElfFile::read_sections() {
  std::size_t names = 0;
  elf_getshdrstrndx(handle(), &names);
  for (Elf_Scn* scn = elf_nextscn(handle(), nullptr); scn != nullptr; scn = elf_nextscn(handle(), scn)) {
    const GElf_Shdr header = section_header(scn);
    ElfSection& section = sections_.emplace_back();
    section.name = elf_string(handle(), names, header.sh_name);
    section.range = {header.sh_addr, header.sh_addr + header.sh_size};
    // Thread-local sections share their addresses with whatever follows them.
    section.loaded = (header.sh_flags & (SHF_ALLOC | SHF_TLS)) == SHF_ALLOC;
    section.executable = (header.sh_flags & SHF_EXECINSTR) != 0;
    section.handle = scn;
    const Elf_Data* data = section.loaded ? elf_rawdata(scn, nullptr) : nullptr;
    if (data != nullptr && data->d_buf != nullptr) {
      section.bytes = {static_cast<const std::uint8_t*>(data->d_buf), data->d_size};
    }
  }
}

void ElfFile::read_functions() {
  const ElfSection* table = section(is_stripped() ? ".dynsym" : ".symtab");
  if (table == nullptr) return;
  const std::size_t names = section_header(table->handle).sh_link;
  Elf_Data* data = elf_getdata(table->handle, nullptr);
  std::string_view source_file;
  GElf_Sym symbol{};
  for (int index = 0; gelf_getsym(data, index, &symbol) != nullptr; ++index) {
    const int type = GELF_ST_TYPE(symbol.st_info);
    const std::string_view name = elf_string(handle(), names, symbol.st_name);
    if (type == STT_FILE) source_file = name;
    if ((type != STT_FUNC && type != STT_GNU_IFUNC) || symbol.st_shndx == SHN_UNDEF) continue;
    const bool is_local = GELF_ST_BIND(symbol.st_info) == STB_LOCAL;
    functions_.push_back(
        {name, {symbol.st_value, symbol.st_value + symbol.st_size}, is_local ? source_file : ""});
  }
  std::sort(functions_.begin(), functions_.end(), [](const FunctionSymbol& a, const FunctionSymbol& b) {
    return a.range.begin != b.range.begin ? a.range.begin < b.range.begin : a.range.end < b.range.end;
  });
}

const ElfSection* ElfFile::section(std::string_view name) const {
  for (const ElfSection& section : sections_) {
    if (section.name == name) return &section;
  }
  return nullptr;
}

const ElfSection* ElfFile::section_holding(std::uint64_t address) const {
  for (const ElfSection& section : sections_) {
    if (section.loaded && section.range.holds(address)) return &section;
  }
  return nullptr;
}

bool ElfFile::is_code(std::uint64_t address) const {
  const ElfSection* section = section_holding(address);
  return section != nullptr && section->executable;
}

std::span<const std::uint8_t> ElfFile::bytes_at(std::uint64_t address) const {
  const ElfSection* section = section_holding(address);
  if (section == nullptr || address - section->range.begin >= section->bytes.size()) return {};
  return section->bytes.subspan(address - section->range.begin);
}

const FunctionSymbol* ElfFile::function_holding(std::uint64_t address) const {
  return find_holding(functions_, address);
}

std::vector<Relocation> ElfFile::relocations() const {
  std::vector<Relocation> relocations;
  for (const ElfSection& section : sections_) {
    const GElf_Shdr header = section_header(section.handle);
    if (header.sh_type != SHT_RELA || !section.loaded) continue;
    Elf_Scn* table = elf_getscn(handle(), header.sh_link);
    const std::size_t names = section_header(table).sh_link;
    Elf_Data* symbols = elf_getdata(table, nullptr);
    Elf_Data* entries = elf_getdata(section.handle, nullptr);
    GElf_Rela entry{};
    for (int index = 0; gelf_getrela(entries, index, &entry) != nullptr; ++index) {
      GElf_Sym symbol{};
      gelf_getsym(symbols, static_cast<int>(GELF_R_SYM(entry.r_info)), &symbol);
      relocations.push_back({entry.r_offset, elf_string(handle(), names, symbol.st_name),
                             symbol.st_value + static_cast<std::uint64_t>(entry.r_addend)});
    }
  }
  return relocations;
}

}  // namespace coppice::detail
