// The first phase of a run: the checked-in examples, then the stored failures of every branch. It decides
// which of them turn the run red.
#pragma once

#include <vector>

#include "corpus/base_history.hpp"
#include "runner/execute/accepted_bugs.hpp"
#include "runner/execute/stored_failure.hpp"

namespace coppice::detail {

class ReplayPhase : RunContext {
 public:
  // Replays everything: no budget cuts it short. Reports what fails, but defers what fails on the base too.
  // Lists the checked-in traces in the PropertyRun.
  explicit ReplayPhase(RunContext& context);

  const std::vector<PassingInput>& passing() const { return passing_; }
  AcceptedBugs& accepted() { return *accepted_; }
  const AcceptedBugs& accepted() const { return *accepted_; }

  // Whether a flaky failure is open, so that one run through a small domain would prove too little.
  bool wants_executions() const { return wants_executions_; }

  // After a search that found nothing, whose executions count as evidence.
  void judge_flaky_passes();

 private:
  void count(const Replay& replay, const std::string& failure_hash = {});
  void judge_example(const ExampleOutcome& example);
  const ExampleOutcome* example_where(const std::function<bool(const ExampleOutcome&)>& matches) const;
  void replay_stored(const Failure& stored);
  void judge_stale(const Failure& stored, const StoredReplay& replay, const std::string& reason,
                   bool was_open);
  void judge_pass(const Failure& stored, const Evidence& evidence, const FailureHistory& before);
  void judge_failure(const Failure& stored, Failure failure, const FailureHistory& before);
  void replay_unshrunk(const Failure& stored, const FailureHistory& before);
  void shrink_stored(Failure& failure);
  void report(Failure failure);

  std::vector<ReplayOutcome> outcomes_of(const Failure& stored);
  Evidence record(const Failure& stored, const StoredReplay& replay, std::uint64_t executions);

  std::vector<ExampleOutcome> examples_;
  std::vector<Failure> stored_;
  std::optional<AcceptedBugs> accepted_;
  std::vector<PassingInput> passing_;
  std::vector<std::pair<Failure, StoredReplay>> flaky_passes_;
  bool wants_executions_ = false;
};

}  // namespace coppice::detail
