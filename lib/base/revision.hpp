// The two keys of everything stored: which property, and which state of the code.
#pragma once

#include <cstdint>
#include <string>

namespace coppice::detail {

struct PropertyKey {
  std::string target;
  std::string property;

  bool operator==(const PropertyKey&) const = default;
};

struct Revision {
  std::string commit;   // The full hash. Empty without git, and before the first commit.
  std::string changes;  // A hash of the uncommitted changes. Empty when there are none.
  std::string branch;   // Empty when unknown. Only a hint, for where the ancestry is cut or rewritten.

  bool operator==(const Revision&) const = default;
};

std::string describe_revision(const Revision& revision);  // "1a2b3c4d5e on main with uncommitted changes"

using Timestamp = std::int64_t;  // Microseconds since 1970.

// What was built from a revision. Both are empty in what release 1.0 stored.
struct Build {
  std::string kind;  // The configuration, the compiler's name and the sanitizers: "Release GNU".
  std::string tree;  // Tells apart builds of one kind, whose options may differ.

  bool operator==(const Build&) const = default;
};

}  // namespace coppice::detail
