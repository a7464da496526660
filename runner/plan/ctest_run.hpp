// The `ctest` run that this runner belongs to.
#pragma once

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
  static std::optional<CtestRun> find();  // Absent outside a `ctest` that has discovered property tests.

  Seconds age() const;
  std::string private_path(const std::string& ending) const;  // In its temporary folder, and no other run's.

  // The property tests that its filters or its preset select. Throws Error.
  std::vector<SelectedTest> selection(const std::string& source_dir) const;

 private:
  std::vector<std::string> selecting_words() const;

  std::string process_;
  std::string started_;  // Microseconds since 1970.
  std::string build_dir_;
};

}  // namespace coppice::detail
