// Turns code addresses into functions, files and lines. It reads local files only.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace coppice::detail {

class DebugInfo;

struct SourceFrame {
  std::string function;  // Demangled and qualified, with no return type or parameters: `net::Parser::feed`.
  std::string file;      // Absolute; empty when unknown.
  int line = 0;          // Zero when unknown.
};

class Symbolizer {
 public:
  Symbolizer();
  Symbolizer(Symbolizer&&) noexcept;
  Symbolizer& operator=(Symbolizer&&) noexcept;
  ~Symbolizer();

  // The frames at an ELF virtual address (the run-time address less the load bias), innermost inlined frame
  // first. Subtract one from a return address to get the call's line. Without debug information there is one
  // frame, named from the symbol table. An unreadable module or an unknown address gives no frames.
  std::vector<SourceFrame> resolve(const std::string& module_path, std::uint64_t address);

 private:
  std::map<std::string, std::unique_ptr<DebugInfo>> modules_;  // Null for an unreadable module.
};

}  // namespace coppice::detail
