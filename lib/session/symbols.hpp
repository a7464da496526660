#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/failure.hpp"

namespace coppice::detail {

// Turns an address in a module's ELF file into frames, the innermost inlined one first.
// By itself it knows only the symbol table, so it gives functions but no lines.
class Symbols {
 public:
  virtual ~Symbols() = default;
  virtual std::vector<Frame> resolve(const std::string& module, std::uint64_t address);
};

}  // namespace coppice::detail
