// Converts between a failure as a session gives it and as the database keeps it.
#pragma once

#include <string>

#include "corpus/failures.hpp"
#include "session/session.hpp"

namespace coppice::detail {

FailureRecord to_record(const PropertyKey& key, const Failure& failure);
Failure from_record(const StoredFailure& stored);  // Without the stack, which is stored as text.

// Skips an input that its generator excludes. That of a flaky failure passes only if it does so many times.
Replay replay_stored_input(Session& session, const Json& input, const std::string& tree, bool is_flaky);

// The sanitizer that found it, if it passed in a binary without that one. Such a pass says nothing of the
// bug.
std::optional<std::string> missing_sanitizer(const FailureRecord& failure, const Replay& replay,
                                             const TestBinary& binary);

// Anything but a pass or a failure is stale.
ReplayResult result_of(const Replay& replay);

std::string describe_revision(const Revision& revision);  // "1a2b3c4d5e on main, with uncommitted changes"

}  // namespace coppice::detail
