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
};

class Prober {
 public:
  explicit Prober(SessionContext& context) : context_(context) {}

  enum class Detail : std::uint8_t { verdict, verdict_without_leaks, everything, input_only };

  // An interrupt ends each of these with the input discarded, but only after a tree has been described.
  ProbeResult run_tree(const std::string& tree, Detail detail, Seconds timeout);
  ProbeResult run_value(const Json& input, Excluded excluded, const std::string& tree_hint);
  ProbeResult sample(std::uint64_t seed);

  // An execution with several leaks counts as this one, if it is among them.
  void seek(std::string identity) { sought_ = std::move(identity); }

  // The next input gets a fresh process.
  void retire() { worker_.reset(); }
  bool is_fresh() const { return worker_ == nullptr; }

 private:
  ProbeResult request(const Json& json, Seconds timeout);

  SessionContext& context_;
  std::unique_ptr<WorkerProcess> worker_;
  std::string sought_;
};

}  // namespace coppice::detail
