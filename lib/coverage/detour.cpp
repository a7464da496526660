// The function's first instructions move to a page nearby, and a jump to that page takes their place.
#include "coverage/detour.hpp"

#include <cerrno>
#include <cstring>
#include <vector>

#include "coverage/pages.hpp"

namespace coppice::detail {
namespace {

constexpr std::size_t jump_bytes = 5;
constexpr std::uint8_t call_opcode = 0xe8;
constexpr std::uint8_t jump_opcode = 0xe9;
constexpr std::uint8_t short_jump_opcode = 0xeb;

std::vector<AddressRange>& detoured_code() {
  static auto* const ranges = new std::vector<AddressRange>;
  return *ranges;
}

template <class T>
T load_from(const std::uint8_t* bytes) {
  T value;
  std::memcpy(&value, bytes, sizeof value);
  return value;
}

class CodeWriter {
 public:
  explicit CodeWriter(std::uint8_t* start) : next_(start) {}

  std::uint8_t* next() const { return next_; }
  void bytes(const void* start, std::size_t count) {
    next_ = static_cast<std::uint8_t*>(mempcpy(next_, start, count));
  }
  void bytes(std::initializer_list<std::uint8_t> list) { bytes(list.begin(), list.size()); }
  template <class T>
  void value(T value) {
    bytes(&value, sizeof value);
  }
  void jump(std::initializer_list<std::uint8_t> opcode, const std::uint8_t* target) {
    bytes(opcode);
    value(static_cast<std::int32_t>(target - (next_ + sizeof(std::int32_t))));
  }

 private:
  std::uint8_t* next_;
};

// Of an instruction with a ModRM byte: the size of the constant at its end.
std::optional<std::size_t> constant_bytes_of(std::uint8_t opcode) {
  if (opcode == 0x80 || opcode == 0x83) return 1;
  if (opcode == 0x81 || opcode == 0xc7) return 4;
  const bool is_arithmetic = opcode < 0x40 && opcode % 8 < 4;
  const bool is_test_or_move = opcode >= 0x84 && opcode <= 0x8d;
  return is_arithmetic || is_test_or_move || opcode == 0xff ? std::optional<std::size_t>(0) : std::nullopt;
}

// Writes what has the effect of the instruction at `code`. Returns its size, or 0 if it is not known.
std::size_t move_instruction(const std::uint8_t* code, CodeWriter& out) {
  constexpr std::uint32_t endbr64 = 0xfa1e0ff3;
  if (load_from<std::uint32_t>(code) == endbr64) return sizeof endbr64;
  if (code[0] >= 0x70 && code[0] <= 0x7f) {  // A short conditional jump.
    out.jump({0x0f, static_cast<std::uint8_t>(code[0] + 0x10)}, code + 2 + static_cast<std::int8_t>(code[1]));
    return 2;
  }
  if (code[0] == call_opcode || code[0] == jump_opcode) {
    // A call pushes its old return address, by which coverage and stack traces know it.
    if (code[0] == call_opcode) out.bytes({0xff, 0x35, jump_bytes, 0, 0, 0});
    out.jump({jump_opcode}, code + jump_bytes + load_from<std::int32_t>(code + 1));
    out.value(code + jump_bytes);
    return jump_bytes;
  }
  std::size_t size = (code[0] & 0xf0) == 0x40 ? 2 : 1;  // With a REX prefix.
  const std::uint8_t opcode = code[size - 1];
  std::size_t relative_at = 0;
  if (const std::optional<std::size_t> constant_bytes = constant_bytes_of(opcode)) {
    const unsigned mode = code[size] >> 6;
    unsigned base = code[size++] & 7;
    if (mode == 0 && base == 5) relative_at = size;
    if (mode != 3 && base == 4) base = code[size++] & 7;
    size += *constant_bytes + (mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
  } else if (opcode >= 0xb8 && opcode <= 0xbf && size == 1) {  // mov with a constant.
    size += 4;
  } else if (opcode < 0x50 || opcode > 0x57) {  // Not push.
    return 0;
  }
  std::uint8_t* const moved = out.next();
  out.bytes(code, size);
  if (relative_at != 0) {
    CodeWriter(moved + relative_at)
        .value(static_cast<std::int32_t>(load_from<std::int32_t>(code + relative_at) + (code - moved)));
  }
  return size;
}

// Below the function, and well within the reach of a jump.
std::uint8_t* map_page_near(std::uint64_t address) {
  constexpr std::uint64_t step = 1 << 16;
  for (std::uint64_t distance = step; distance < (1 << 30) && distance + step < address; distance += step) {
    void* page =
        mmap(reinterpret_cast<void*>(page_start(address - distance)), 1, PROT_READ | PROT_WRITE | PROT_EXEC,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED_NOREPLACE, -1, 0);
    if (page != MAP_FAILED) return static_cast<std::uint8_t*>(page);
    if (errno != EEXIST) break;
  }
  return nullptr;
}

}  // namespace

std::optional<Detour> Detour::prepare(void* function, const void* replacement) {
#if !defined(__x86_64__)
  return std::nullopt;
#endif
  Detour detour;
  detour.entry_ = static_cast<std::uint8_t*>(function);
  // For UBSan, Clang starts a function with a short jump over its signature.
  if (detour.entry_[0] == short_jump_opcode) detour.entry_ += 2 + static_cast<std::int8_t>(detour.entry_[1]);
  const auto address = reinterpret_cast<std::uint64_t>(detour.entry_);
  detour.relay_ = map_page_near(address);
  if (detour.relay_ == nullptr || !make_code_writable({address, address + jump_bytes})) return std::nullopt;
  CodeWriter out(detour.relay_);
  out.bytes({0xff, 0x25, 0, 0, 0, 0});  // A jump to the address that follows.
  out.value(replacement);
  detour.original_ = out.next();
  std::size_t moved = 0;
  while (moved < jump_bytes) {
    const std::size_t size = move_instruction(detour.entry_ + moved, out);
    if (size == 0) return std::nullopt;
    moved += size;
  }
  out.jump({jump_opcode}, detour.entry_ + moved);
  return detour;
}

void Detour::open() const {
  const auto address = reinterpret_cast<std::uint64_t>(entry_);
  CodeWriter(entry_).jump({jump_opcode}, relay_);
  detoured_code().push_back({address, address + jump_bytes});
}

bool is_detoured_code(std::uint64_t address) {
  return std::ranges::any_of(detoured_code(), [&](AddressRange range) { return range.holds(address); });
}

}  // namespace coppice::detail
