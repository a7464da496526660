// Replays a stored failure, and weighs what its passing shows.
#pragma once

#include <string>

#include "corpus/history.hpp"
#include "session/session.hpp"

namespace coppice::detail {

struct StoredReplay : Replay {
  std::vector<Rename> renames;  // Those that it took to run it.

  // Whether the code has moved away from the value, so that someone must mend it.
  bool has_lost_meaning() const {
    return verdict == Verdict::misfit || (!failure && changed_meaning() != nullptr);
  }
};

// It follows renamed keys, and skips an input that its generator excludes. That of a flaky failure passes
// only if it does so many times.
StoredReplay replay_stored_input(Session& session, Json input, const std::string& tree, bool is_flaky);

struct Evidence {
  std::optional<Verdict> outcome;  // What to record: failed, passed or stale. Absent if it shows nothing.
  std::string reason{};            // Why it is neither failed nor passed.
};

// `executions` are all that have passed in this run, the replays among them.
Evidence weigh(const Failure& stored, const StoredReplay& replay, std::uint64_t executions,
               const std::vector<ReplayOutcome>& outcomes, const TestBinary& binary,
               const Repository& repository);

// Whether it failed on this line of history, and no replay has shown a fix since.
bool is_open(const History& history, std::vector<ReplayOutcome> outcomes);

}  // namespace coppice::detail
