// libdw splits .eh_frame into entries, but leaves their pointers encoded and knows no exception tables.
#include "runner/binary/unwind_table.hpp"

#include <dwarf.h>
#include <elfutils/libdw.h>

#include <map>
#include <optional>

namespace coppice::detail {
namespace {

// Reads the DW_EH_PE encodings that compilers use. Anything else, or the section's end, makes it invalid.
class EncodedReader {
 public:
  EncodedReader(const ElfFile& file, std::uint64_t address)
      : bytes_(file.bytes_at(address)), address_(address) {}

  bool is_valid() const { return is_valid_; }
  std::uint64_t address() const { return address_; }

  std::uint8_t byte() {
    is_valid_ = is_valid_ && !bytes_.empty();
    if (!is_valid_) return 0;
    const std::uint8_t value = bytes_.front();
    bytes_ = bytes_.subspan(1);
    ++address_;
    return value;
  }

  std::uint64_t number(std::uint8_t encoding) {
    switch (encoding & 0x0f) {
      case DW_EH_PE_uleb128: return variable_length();
      case DW_EH_PE_udata4: return fixed(4);
      case DW_EH_PE_sdata4: return static_cast<std::uint64_t>(static_cast<std::int32_t>(fixed(4)));
      case DW_EH_PE_absptr:
      case DW_EH_PE_udata8:
      case DW_EH_PE_sdata8: return fixed(8);
      default: is_valid_ = false; return 0;
    }
  }

  std::uint64_t pointer(std::uint8_t encoding) {
    const std::uint64_t origin = (encoding & 0x70) == DW_EH_PE_pcrel ? address_ : 0;
    if ((encoding & 0x70) > DW_EH_PE_pcrel) is_valid_ = false;
    const std::uint64_t value = number(encoding);
    return value != 0 ? origin + value : 0;
  }

 private:
  std::uint64_t fixed(int size) {
    std::uint64_t value = 0;
    for (int index = 0; index < size; ++index) value |= std::uint64_t{byte()} << (8 * index);
    return value;
  }

  std::uint64_t variable_length() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const std::uint64_t part = byte();
      value |= (part & 0x7f) << shift;
      if (part < 0x80) break;
    }
    return value;
  }

  std::span<const std::uint8_t> bytes_;
  std::uint64_t address_;
  bool is_valid_ = true;
};

// What a CIE says about the entries that refer to it.
struct EntryEncodings {
  std::uint8_t range = DW_EH_PE_absptr;
  std::uint8_t exception_table = DW_EH_PE_omit;
};

// Gives nothing for a signal frame, whose range starts before its code, or for an unknown augmentation.
std::optional<EntryEncodings> read_encodings(std::string_view augmentation, EncodedReader data) {
  EntryEncodings encodings;
  for (const char letter : augmentation) {
    switch (letter) {
      case 'z': break;
      case 'R': encodings.range = data.byte(); break;
      case 'L': encodings.exception_table = data.byte(); break;
      case 'P': data.number(data.byte()); break;
      default: return std::nullopt;
    }
  }
  return data.is_valid() ? std::optional(encodings) : std::nullopt;
}

}  // namespace

std::vector<UnwindEntry> read_unwind_table(const ElfFile& file) {
  const ElfSection* section = file.section(".eh_frame");
  if (section == nullptr || section->bytes.empty()) return {};
  const auto reader_at = [&](const std::uint8_t* byte) {
    const auto offset = static_cast<std::uint64_t>(byte != nullptr ? byte - section->bytes.data() : 0);
    return EncodedReader(file, section->range.begin + offset);
  };
  const auto* identity = reinterpret_cast<const unsigned char*>(elf_getident(file.handle(), nullptr));
  Elf_Data* data = elf_rawdata(section->handle, nullptr);

  std::vector<UnwindEntry> entries;
  std::map<Dwarf_Off, std::optional<EntryEncodings>> encodings_at;
  Dwarf_CFI_Entry raw;
  for (Dwarf_Off offset = 0, next = 0; dwarf_next_cfi(identity, data, true, offset, &next, &raw) == 0;
       offset = next) {
    if (dwarf_cfi_cie_p(&raw)) {
      encodings_at[offset] = read_encodings(raw.cie.augmentation, reader_at(raw.cie.augmentation_data));
    } else if (const auto& encodings = encodings_at[raw.fde.CIE_pointer]) {
      EncodedReader reader = reader_at(raw.fde.start);
      UnwindEntry entry;
      entry.range.begin = reader.pointer(encodings->range);
      entry.range.end = entry.range.begin + reader.number(encodings->range);
      if (encodings->exception_table != DW_EH_PE_omit) {
        reader.number(DW_EH_PE_uleb128);  // The length of what follows.
        entry.exception_table = reader.pointer(encodings->exception_table);
      }
      if (reader.is_valid()) entries.push_back(entry);
    }
  }
  return entries;
}

std::vector<std::uint64_t> landing_pads(const ElfFile& file, const UnwindEntry& function) {
  if (function.exception_table == 0) return {};
  EncodedReader reader(file, function.exception_table);
  if (reader.byte() != DW_EH_PE_omit) return {};                        // Pads relative to another function.
  if (reader.byte() != DW_EH_PE_omit) reader.number(DW_EH_PE_uleb128);  // Where the caught types are.
  const std::uint8_t encoding = reader.byte();
  const std::uint64_t size = reader.number(DW_EH_PE_uleb128);

  std::vector<std::uint64_t> pads;
  for (const std::uint64_t end = reader.address() + size; reader.is_valid() && reader.address() < end;) {
    reader.number(encoding);  // The start and the length of the calls that the pad serves.
    reader.number(encoding);
    const std::uint64_t pad = function.range.begin + reader.number(encoding);
    reader.number(DW_EH_PE_uleb128);  // The action.
    if (reader.is_valid() && pad != function.range.begin && function.range.holds(pad)) pads.push_back(pad);
  }
  return pads;
}

}  // namespace coppice::detail
