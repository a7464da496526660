// COPPICE_TOTAL_BUDGET. Under `ctest` all runners of the run share one ledger, in a locked file. Otherwise
// the total is that of this command.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runner/budget/ctest_run.hpp"
#include "runner/budget/ledger.hpp"
#include "runner/run/archive.hpp"
#include "runner/run/options.hpp"
#include "runner/run/property_run.hpp"

namespace coppice::detail {

class TotalBudget {
 public:
  // `budget` has a total, and the command began at `start`.
  TotalBudget(const Budget& budget, const TestBinary& binary, const std::vector<PropertyInfo>& properties,
              Archive& archive, Clock::time_point start);

  Seconds claim(const PropertyInfo& property, double change_weight);
  void finish(const PropertyRun& run);

 private:
  std::vector<Demand> demands_of_ctest();
  void update(const std::function<void(Ledger&)>& change);

  const TestBinary& binary_;
  Archive& archive_;
  Seconds total_;
  Clock::time_point start_;
  Clock::time_point overhead_since_;
  Seconds launch_time_{};  // From the end of the test before to the start of this command.
  std::vector<Demand> own_;
  Ledger ledger_;  // Under `ctest`, as it last was.
  std::optional<CtestRun> ctest_;
};

}  // namespace coppice::detail
