// Runs one input at a time in a worker, and gathers all that the worker says about it.
#pragma once

#include <memory>

#include "session/worker_process.hpp"

namespace coppice::detail {

struct ProbeResult {
  Replay replay;              // Its failure has a story and events, but no input.
  std::optional<Json> input;  // Of a tree that was described, unless a generator failed on it.
  Tree built;                 // Of a tree that failed.
  bool loaded = false;        // Of a stored value: it got as far as being run.
  std::vector<Rename> renames;
  std::vector<Hit> ran;  // For Detail::coverage, if the worker lived.
};

class Prober {
 public:
  explicit Prober(SessionContext& context) : context_(context) {}

  // An interrupt ends each of these early, but only after a tree has been described.
  ProbeResult run_tree(const std::string& tree, Detail detail, Seconds timeout);
  std::optional<Json> input_as_generated(
      const std::string& tree);                           // With what each function of the user's was given.
  ProbeResult run_trees(std::vector<std::string> trees);  // In turn, until one fails.
  ProbeResult run_value(const Json& input, Excluded excluded, const std::string& tree_hint);
  ProbeResult sample(std::uint64_t seed);
  std::vector<Rename> renames_that_fit(const Json& input);  // Empty if there are none.

  void await_worker();  // Or an interrupt.

  // An execution with several leaks counts as this one, if it is among them.
  void seek(std::string identity) { sought_ = std::move(identity); }

  // The next input gets a fresh process.
  void retire() { worker_.reset(); }
  bool is_fresh() const { return worker_ == nullptr; }

  // Its worker, if that can go on to search. Otherwise it retires.
  std::unique_ptr<WorkerProcess> hand_over();

 private:
  ProbeResult ask(const Request& request, Detail detail, Seconds timeout);

  SessionContext& context_;
  std::unique_ptr<WorkerProcess> worker_;
  std::string sought_;
};

}  // namespace coppice::detail
