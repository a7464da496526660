// Runs the examples, failures and corpus of a property one by one, and counts the inputs that reach each
// point.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "runner/project/archive.hpp"
#include "session/session.hpp"

namespace coppice::detail {

// By address in the module's ELF file.
struct ModuleHits {
  std::map<std::uint64_t, std::uint64_t> inputs;
  std::map<std::uint64_t, NearMiss> near_misses;
};

struct ReplayedInputs {
  std::uint64_t count = 0;
  std::vector<Json> described;  // Evenly picked from the corpus, if that was asked for.
  std::vector<OpenedLibrary> opened;
};

// Adds to `hits`, which goes by a module's path. Throws Error if the property cannot be run.
ReplayedInputs replay_for_hits(const TestBinary& binary, const PropertyInfo& property, Archive& archive,
                               SessionOptions options, bool describes,
                               std::map<std::string, ModuleHits>& hits);

}  // namespace coppice::detail
