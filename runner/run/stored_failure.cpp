// The fields of a failure, there and back.
#include "runner/run/stored_failure.hpp"

#include <charconv>

#include "base/failure_id.hpp"
#include "base/text.hpp"

namespace coppice::detail {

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
