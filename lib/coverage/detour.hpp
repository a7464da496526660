// Sends every call of a function to another one, which may go on to the original.
#pragma once

#include <cstdint>
#include <optional>

namespace coppice::detail {

class Detour {
 public:
  // Changes nothing yet. There is none on other processors than x86-64, where code cannot be written, and for
  // a function whose first five bytes hold an instruction that compilers do not start one with.
  static std::optional<Detour> prepare(void* function, const void* replacement);

  void* original() const { return original_; }  // To be called in place of the function.
  void open() const;                            // For the life of the process.

 private:
  std::uint8_t* entry_ = nullptr;
  std::uint8_t* relay_ = nullptr;
  std::uint8_t* original_ = nullptr;
};

// Whether a detour has overwritten this byte, which then must not hold a breakpoint.
bool is_detoured_code(std::uint64_t address);

}  // namespace coppice::detail
