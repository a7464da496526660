// It looks for `lea` by its bytes, with no disassembler. A false match seldom points at a string, and then
// only adds a useless word.
#include "coverage/literals.hpp"

#include <link.h>

#include "coverage/point_table.hpp"

namespace coppice::detail {
namespace {

#ifdef __x86_64__
constexpr bool is_x86_64 = true;
#else
constexpr bool is_x86_64 = false;
#endif

constexpr std::uint64_t code_window = 256;  // Some blocks have no point of their own.
constexpr std::uint64_t lea_bytes = 7;
constexpr std::size_t longest_literal = 24;
constexpr std::uint64_t most_table_bytes = 8192;
constexpr std::uint64_t most_row_bytes = 48;

// No library call reads here, as a sanitizer would check it.
template <class T>
T read_at(std::uint64_t address) {
  using Unaligned [[gnu::aligned(1)]] = T;
  return *reinterpret_cast<const volatile Unaligned*>(address);
}

bool is_relative_lea(std::uint64_t address) {
  return (read_at<std::uint32_t>(address) & 0xc7'ff'fb) == 0x05'8d'48;
}

}  // namespace

std::vector<std::string_view> Literals::after(std::span<const std::uint32_t> slots) {
  std::vector<std::string_view> found;
  if (!is_x86_64 || slots.empty()) return found;
  read_segments();  // A library may have been closed.
  for (const std::uint32_t slot : slots) take_code(address_of_slot(slot), found);
  return found;
}

void Literals::read_segments() {
  segments_.clear();
  dl_iterate_phdr(
      [](dl_phdr_info* module, std::size_t, void* segments) {
        for (const auto& header : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
          if (header.p_type != PT_LOAD || (header.p_flags & PF_R) == 0) continue;
          const std::uint64_t begin = module->dlpi_addr + header.p_vaddr;
          static_cast<std::vector<Segment>*>(segments)->push_back(
              {{begin, begin + header.p_filesz}, (header.p_flags & PF_W) == 0});
        }
        return 0;
      },
      &segments_);
  std::ranges::sort(segments_, {}, [](const Segment& segment) { return segment.range.begin; });
}

void Literals::take_code(std::uint64_t address, std::vector<std::string_view>& found) {
  const Segment* segment = find_holding(segments_, address);
  const std::uint64_t end = segment != nullptr ? std::min(segment->range.end, address + code_window) : 0;
  for (std::uint64_t at = address; at + lea_bytes <= end; ++at) {
    if (!is_relative_lea(at)) continue;
    const std::uint64_t target = at + lea_bytes + static_cast<std::uint64_t>(read_at<std::int32_t>(at + 3));
    if (seen_.contains(target)) continue;
    take_string(target, found);
    take_table(target, found);
    seen_.insert(target);
  }
}

// A sentence is a message, and no keyword.
void Literals::take_string(std::uint64_t address, std::vector<std::string_view>& found) const {
  const Segment* segment = find_holding(segments_, address);
  if (segment == nullptr || !segment->is_constant) return;
  int spaces = 0;
  for (std::size_t size = 0; size <= longest_literal && segment->range.holds(address + size); ++size) {
    const auto letter = read_at<char>(address + size);
    if (letter == '\0' && size > 1) found.emplace_back(reinterpret_cast<const char*>(address), size);
    if (letter < ' ' || letter > '~' || (letter == ' ' && ++spaces > 1)) return;
  }
}

// The table ends where no row has a pointer to a word.
void Literals::take_table(std::uint64_t address, std::vector<std::string_view>& found) {
  const Segment* segment = find_holding(segments_, address);
  if (segment == nullptr || address % sizeof address != 0) return;
  const std::uint64_t end = std::min(segment->range.end, address + most_table_bytes);
  for (std::uint64_t at = address, last = address; at + sizeof at <= std::min(end, last + most_row_bytes);
       at += sizeof at) {
    if (!seen_.insert(at).second) return;
    const std::size_t count = found.size();
    take_string(read_at<std::uint64_t>(at), found);
    if (found.size() > count) last = at + sizeof at;
  }
}

}  // namespace coppice::detail
