// An ELF file mapped for reading: its sections, function symbols and relocations.
// Every address is an ELF virtual address, and every view lives as long as the file object.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "coverage/modules.hpp"

struct Elf;
struct Elf_Scn;

namespace coppice::detail {

struct ElfSection {
  std::string_view name;
  AddressRange range;
  std::span<const std::uint8_t> bytes;
  bool loaded = false;
  bool executable = false;
  Elf_Scn* handle = nullptr;
};

struct FunctionSymbol {
  std::string_view name;
  AddressRange range;
  std::string_view source_file;  // Known for local symbols only.
};

struct Relocation {
  std::uint64_t address = 0;
  std::string_view symbol;  // Empty when the value is relative to the load bias.
  std::uint64_t value = 0;  // The address that it yields, if that lies in this module.
};

class ElfFile {
 public:
  // Throws Error when the file cannot be read or is not ELF.
  explicit ElfFile(const std::string& path);

  const std::string& path() const { return path_; }
  Elf* handle() const { return elf_.get(); }
  bool is_x86_64() const { return is_x86_64_; }
  bool is_fixed_address() const { return is_fixed_address_; }  // Not position-independent.
  bool is_stripped() const { return section(".symtab") == nullptr; }

  std::span<const ElfSection> sections() const { return sections_; }
  const ElfSection* section(std::string_view name) const;
  const ElfSection* section_holding(std::uint64_t address) const;
  bool is_code(std::uint64_t address) const;

  // From the address to the end of its section; empty when the file stores nothing there.
  std::span<const std::uint8_t> bytes_at(std::uint64_t address) const;

  // Defined functions, by address. Aliases are all listed.
  std::span<const FunctionSymbol> functions() const { return functions_; }
  const FunctionSymbol* function_holding(std::uint64_t address) const;

  // What the dynamic linker applies.
  std::vector<Relocation> relocations() const;

 private:
  struct Closer {
    void operator()(Elf* elf) const;
  };

  void read_sections();
  void read_functions();

  std::string path_;
  std::unique_ptr<Elf, Closer> elf_;
  bool is_x86_64_ = false;
  bool is_fixed_address_ = false;
  std::vector<ElfSection> sections_;
  std::vector<FunctionSymbol> functions_;
};

}  // namespace coppice::detail
