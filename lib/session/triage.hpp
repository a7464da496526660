// Takes a failure from the moment it is seen to its report: finds its value, shrinks it, and confirms it.
#pragma once

#include <optional>
#include <span>

#include "session/prober.hpp"

namespace coppice::detail {

// Whether many executions together can cause it, with none of them to blame.
bool can_build_up(const Failure& failure);

class Triage {
 public:
  explicit Triage(SessionContext& context) : context_(context), prober_(context) {}

  // Gives a failure its input, from the encoded trees that may have caused it: one, unless it is a leak.
  // Nothing if no input is to blame.
  std::optional<Failure> describe(Failure seen, std::span<const std::string> suspects);

  // Shrunk and confirmed in fresh processes, or else flaky.
  Failure finish(Failure failure);

  // The failure as it is if every rerun repeats it, or else flaky. `passed` reruns have been made already.
  Failure judge_by_reruns(Failure failure, int passed = 0);

  void set_input(Failure& failure, Json input) const;

 private:
  // How a shrinker's candidates are run.
  struct Trials {
    Seconds timeout;
    bool isolated;  // Each in a fresh process.
  };

  Seconds trial_timeout(const Failure& failure) const;
  bool leak_together(std::span<const std::string> trees, const Failure& leak);
  std::optional<Failure> shrunk(const Failure& failure, Trials trials);
  std::optional<Failure> confirmed(const Failure& failure);
  std::optional<Failure> rerun(const Failure& failure);
  bool tree_fails_alone(const Failure& failure);

  SessionContext& context_;
  Prober prober_;
};

}  // namespace coppice::detail
