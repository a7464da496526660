// The first inputs of a worker's search, in shared memory, where they outlive it. If a failure needs state
// that earlier inputs left, they are where to look. It stops when it is full, so a long search pays nothing
// for it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace coppice::detail {

// Zeroed memory is an empty one.
class Journal {
 public:
  bool is_full() const { return is_full_; }
  void add(std::string_view tree);

  std::vector<std::string> trees() const;  // Safe even if the code under test has overwritten it.

 private:
  bool is_full_;
  std::uint32_t count_;
  std::array<std::uint32_t, 1 << 15> ends_;
  std::array<char, 128 << 10> bytes_;  // Filling 4 MiB took over a tenth of the time to a bug.
};

}  // namespace coppice::detail
