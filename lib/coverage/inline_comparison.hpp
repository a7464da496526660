// An x86-64 `cmp` instruction, decoded by the runner so that a worker can read its operands at a breakpoint.
#pragma once

#include <cstdint>

namespace coppice::detail {

struct InlineOperand {
  enum class Kind : std::uint8_t { constant, in_register, in_memory };
  static constexpr std::uint8_t no_register = 0xff;

  std::int32_t value = 0;           // The constant, or the displacement.
  std::uint8_t base = no_register;  // As an index of `gregs` in a signal's context.
  std::uint8_t index = no_register;
  std::uint8_t scale = 0;
  Kind kind = Kind::constant;

  [[gnu::always_inline]] std::uint64_t read(const long long* registers, std::uint8_t width) const {
    auto bits = static_cast<std::uint64_t>(value);
    if (base != no_register) bits += static_cast<std::uint64_t>(registers[base]);
    if (index != no_register) bits += static_cast<std::uint64_t>(registers[index]) * scale;
    if (kind != Kind::in_memory) return bits & ~std::uint64_t{0} >> (64 - 8 * width);
    const auto* bytes = reinterpret_cast<const volatile std::uint8_t*>(bits);
    std::uint64_t loaded = 0;
    for (std::uint8_t i = 0; i < width; ++i) loaded |= std::uint64_t{bytes[i]} << 8 * i;
    return loaded;
  }
};

struct InlineComparison {
  std::uint64_t address = 0;  // In the ELF file.
  std::uint8_t width = 0;     // In bytes.
  InlineOperand left;
  InlineOperand right;  // A constant is always on this side.
};

}  // namespace coppice::detail
