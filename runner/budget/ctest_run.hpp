// The `ctest` process that started this runner. CTest tells its tests nothing of the run, so this asks /proc.
#pragma once

#include <sys/types.h>

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "base/units.hpp"

namespace coppice::detail {

struct SelectedTest {
  std::string binary;
  std::string property;  // Empty for all of them.
};

class CtestRun {
 public:
  // Absent when our parent is not a `ctest` that has discovered property tests.
  static std::optional<CtestRun> find();

  Seconds age() const;
  std::string private_path(const std::string& ending) const;  // In its temporary folder, and no other run's.
  std::size_t runners() const;                                // Those that it is running now.

  // The property tests that its filters or its preset select. Throws Error.
  std::vector<SelectedTest> selection(const std::string& source_dir) const;

 private:
  pid_t process_ = 0;
  std::string started_;  // Microseconds since 1970.
  std::string build_dir_;
};

// The words of a `ctest` command that choose tests.
std::vector<std::string> selecting_words(const std::vector<std::string>& command);

}  // namespace coppice::detail
