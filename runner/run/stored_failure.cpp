// The fields of a failure, there and back.
#include "runner/run/stored_failure.hpp"

#include <algorithm>
#include <charconv>

#include "base/failure_id.hpp"
#include "base/text.hpp"

namespace coppice::detail {
namespace {

// A failure that strikes one time in twenty gets through these fewer than one time in a hundred.
constexpr int flaky_replays = 100;
constexpr int replays_in_a_process = 10;  // Some need earlier executions, and some another memory layout.
constexpr int least_flaky_replays = 10;
constexpr Seconds flaky_replay_time{1};

}  // namespace

FailureRecord to_record(const PropertyKey& key, const Failure& failure) {
  std::string stack;
  for (const Frame& frame : failure.stack) {
    stack += concat(frame.function, " at ", frame.file, frame.line > 0 ? concat(':', frame.line) : "", '\n');
  }
  return {key,           failure.kind, failure.message, failure.location(), failure.identity,
          failure.input, failure.tree, stack,           failure.output,     failure.events};
}

Failure from_record(const StoredFailure& stored) {
  Failure failure;
  failure.kind = stored.kind;
  failure.message = stored.message;
  const std::string& location = stored.location;
  if (const std::size_t colon = location.rfind(':'); colon != std::string::npos) {
    failure.file = location.substr(0, colon);
    std::from_chars(location.data() + colon + 1, location.data() + location.size(), failure.line);
  }
  failure.identity = stored.identity;
  failure.input = stored.input;
  failure.tree = stored.tree;
  failure.hash = stored.hash;
  failure.output = stored.output;
  failure.events = stored.events;
  return failure;
}

Replay replay_stored_input(Session& session, const Json& input, const std::string& tree, bool is_flaky) {
  const Clock::time_point start = Clock::now();
  Replay replay = session.replay(input, Excluded::skip, tree);
  for (int made = 1; is_flaky && made < flaky_replays && result_of(replay) == ReplayResult::passed; ++made) {
    if (made >= least_flaky_replays && Clock::now() - start > flaky_replay_time) break;
    replay = made % replays_in_a_process == 0 ? session.replay_known(input)
                                              : session.replay(input, Excluded::skip, tree);
  }
  return replay;
}

std::optional<std::string> missing_sanitizer(const FailureRecord& failure, const Replay& replay,
                                             const TestBinary& binary) {
  if (result_of(replay) != ReplayResult::passed) return std::nullopt;
  if (failure.kind != "sanitizer" && failure.kind != "leak") return std::nullopt;
  std::string name = failure.message.substr(0, failure.message.find(':'));
  if (!name.ends_with("Sanitizer") || std::ranges::count(binary.sanitizers, name) > 0) return std::nullopt;
  return name;
}

ReplayResult result_of(const Replay& replay) {
  if (replay.failure) return ReplayResult::failed;
  return replay.verdict == Replay::Verdict::passed ? ReplayResult::passed : ReplayResult::stale;
}

std::string describe_revision(const Revision& revision) {
  if (revision.commit.empty()) return "no commit";
  return printable(concat(short_id(revision.commit), revision.branch.empty() ? "" : " on " + revision.branch,
                          revision.changes.empty() ? "" : " with uncommitted changes"));
}

}  // namespace coppice::detail
