// Turns code addresses into functions, files and lines. It reads local files only.
#pragma once

#include <elfutils/libdw.h>

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "base/failure.hpp"

namespace coppice::detail {

class DebugInfo;

// Of a function or an inlined call: qualified, and without parameters.
std::string name_of_entry(Dwarf_Die entry);

class Symbolizer {
 public:
  Symbolizer();
  ~Symbolizer();

  // The frames at an ELF virtual address (the run-time address less the load bias), innermost inlined frame
  // first. Subtract one from a return address to get the call's line. Without debug information there is one
  // frame, named from the symbol table and with no file. An unreadable module or an unknown address gives no
  // frames.
  std::vector<Frame> resolve(const std::string& module_path, std::uint64_t address);

 private:
  std::map<std::string, std::unique_ptr<DebugInfo>> modules_;  // Null for an unreadable module.
};

}  // namespace coppice::detail
