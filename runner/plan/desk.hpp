// Someone at a desk is waiting, and an uncommitted edit is changed code for every property that runs it. So
// the properties of one `ctest` run, or of one command, share one cap of further time.
#pragma once

#include <optional>

#include "base/units.hpp"

namespace coppice::detail {

bool is_in_ci();

class Desk {
 public:
  void start_property(bool is_last);  // Of this command.

  Seconds claim(Seconds wanted, Seconds cap);

 private:
  Seconds grant(Seconds wanted, Seconds cap, Seconds& taken, std::size_t sharers);

  Seconds taken_{};  // Outside `ctest`.
  bool is_last_ = false;
  std::optional<Seconds> allowance_;  // What is left of the property's part.
};

}  // namespace coppice::detail
