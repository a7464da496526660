// COPPICE_TOTAL_BUDGET. Under `ctest` all runners of the run share one ledger, in a locked file. Otherwise
// the total is that of this command.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runner/plan/ctest_run.hpp"
#include "runner/plan/ledger.hpp"
#include "runner/plan/options.hpp"
#include "runner/project/archive.hpp"

namespace coppice::detail {

class TotalBudget {
 public:
  // `arguments` give a budget that has a total, and the command began at `start`.
  TotalBudget(const Arguments& arguments, const TestBinary& binary,
              const std::vector<PropertyInfo>& properties, Archive& archive, Clock::time_point start);

  Seconds claim(const PropertyInfo& property, double change_weight);
  Seconds claim_surplus(const PropertyInfo& property);
  // `accounted` went on replay and on the search within its budget. The rest was overhead.
  void finish(const PropertyInfo& property, Seconds accounted);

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
