// Keeps `known` to the bug that was accepted: remembers what passes beside it, and holds each run to that.
#pragma once

#include "runner/execute/context.hpp"
#include "session/examples.hpp"

namespace coppice::detail {

class AcceptedBugs {
 public:
  AcceptedBugs(RunContext& context, const std::vector<ExampleOutcome>& examples,
               const std::vector<Failure>& stored);

  bool passed_before(const Failure& failure) const;

  // Trees that passed before, and that the corpus does not keep. They should run with it.
  const std::vector<std::string>& samples() const { return samples_; }

  // After the search. Reports each new bug that it took for an accepted one.
  void challenge();

  // At the end of a run that saw any failure.
  void remember_passes(const std::vector<PassingInput>& replayed);

 private:
  void recall_passes();

  RunContext& context_;
  std::map<std::string, AcceptedBug> bugs_;  // By identity.
  std::vector<std::string> samples_;
};

}  // namespace coppice::detail
