// The names in a static library, by which its code is known once it is linked into a test binary.
#pragma once

#include <set>
#include <string>

namespace coppice::detail {

struct ArchiveSymbols {
  std::set<std::string, std::less<>> defined;   // Functions, local ones too.
  std::set<std::string, std::less<>> exported;  // Those that are neither local nor inline.
  std::set<std::string, std::less<>> imported;
};

// Empty for a file that is missing, or is no archive of ELF objects.
ArchiveSymbols archive_symbols(const std::string& path);

}  // namespace coppice::detail
