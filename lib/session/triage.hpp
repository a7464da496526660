// Takes a failure from the moment it is seen to its report: finds its value, shrinks it, and confirms it.
#pragma once

#include <optional>
#include <span>

#include <functional>
#include "session/prober.hpp"

namespace coppice::detail {

bool is_same_bug(const std::optional<Failure>& other, const Failure& failure);

class Triage {
 public:
  Triage(SessionContext& context, Prober& prober) : context_(context), prober_(prober) {}

  // Gives a failure its input, from the encoded trees that may have caused it: one, unless it is a leak.
  // Nothing if memory has built up with no input to blame.
  std::optional<Failure> describe(Failure seen, std::span<const std::string> suspects);

  // Shrunk and confirmed in fresh processes, or else flaky.
  Failure finish(Failure failure);

  // The failure as it is if every rerun repeats it, or else flaky. `passed` reruns have been made already.
  Failure judge_by_reruns(Failure failure, int passed = 0);

  // A brief try at shrinking, with nothing confirmed. Of the candidates that fail in the same way, only those
  // that `allows` count. It is shown every candidate, with its coverage.
  using Filter = std::function<bool(const ProbeResult&)>;
  std::optional<Failure> try_shrinking(const Failure& failure, Filter allows);

  void set_input(Failure& failure, Json input) const;

 private:
  // How a shrinker's candidates are run.
  struct Trials {
    Seconds timeout;
    bool isolated;    // Each in a fresh process.
    Filter allows{};  // Only in a brief try.
  };

  Seconds trial_timeout(const Failure& failure) const;
  bool leak_together(std::span<const std::string> trees, const Failure& leak);
  std::optional<Failure> shrunk(const Failure& failure, Trials trials);
  std::optional<Failure> confirmed(const Failure& failure);
  std::optional<Failure> rerun(const Failure& failure);
  Failure stored_as_generated(const Failure& found, const Failure& smaller);
  bool tree_fails_alone(const Failure& failure);

  SessionContext& context_;
  Prober& prober_;
};

}  // namespace coppice::detail
