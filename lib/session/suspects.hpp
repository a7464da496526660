// Compares the code that failing runs go through with what similar passing runs do.
#pragma once

#include <map>

#include "session/worker_process.hpp"

namespace coppice::detail {

class Suspects {
 public:
  // `ran` is of the failure itself, in the order of first execution.
  explicit Suspects(std::vector<Hit> ran);

  void add_run(const std::vector<Hit>& ran, bool failed);

  // A place for each of a few functions: those on changed lines first, and then the earliest, since what goes
  // wrong later may only follow from it.
  std::vector<Frame> best(SessionContext& context, const Failure& failure) const;

 private:
  struct Runs {
    std::size_t failed = 0;
    std::size_t passed = 0;
  };

  std::vector<Hit> ran_;
  std::map<std::uint32_t, Runs> runs_;  // By the first slot of each of those.
  Runs all_;
};

}  // namespace coppice::detail
