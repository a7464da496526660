#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <vector>

#include "session/test_binary.hpp"

namespace coppice::detail {

// The freed memory that AddressSanitizer holds back, to see a later use of it. Its usual 256 MB cost a search
// a third of its speed or more, in page faults and cache misses. So workers start with little, and an
// execution that could have gone through it runs again in a worker that has more.
class Quarantine {
 public:
  void make_room_for(std::uint64_t allocated) { most_allocated_ = std::max(most_allocated_, allocated); }

  std::uint64_t megabytes(std::uint64_t memory_limit) const;
  std::uint64_t allocation_room(std::uint64_t memory_limit) const;  // Zero once it can grow no more.

 private:
  std::uint64_t most_allocated_ = 0;
};

// For a worker's environment: the user's options for each sanitizer, under those that its supervisor relies
// on.
std::vector<std::string> sanitizer_options(const TestBinary& binary, std::uint64_t quarantine_megabytes);

}  // namespace coppice::detail
