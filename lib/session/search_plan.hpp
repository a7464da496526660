// What a search is asked to do, and what it did.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "protocol/messages.hpp"

namespace coppice::detail {

// One round of a session's search. A later round goes on from where this one ends.
struct SearchPlan {
  std::uint64_t seed = 0;
  std::optional<Seconds> budget;      // The round ends at the first of its bounds.
  std::optional<std::uint64_t> runs;  // New inputs, over all jobs.
  bool until_traces_reached = false;  // A further bound.
  bool is_fresh = false;              // It sees nothing that other rounds have run or found.
  bool enumerates = false;            // It only runs each input once, if that can be done within `budget`.
  bool aims_anew = false;             // New workers take up this `aim`, and run the stored trees again.

  // Encoded trees. Those that the session has not run yet go first, outside the bounds. Any bytes are safe.
  std::vector<std::string> corpus;
  std::vector<std::string> examples;  // To stay near, whether or not they add coverage.

  // These are the same in all rounds but a fresh one.
  std::vector<Trace> traces;            // Searched for piece by piece.
  std::vector<AimPoint> aim;            // Inputs that run these are favoured.
  std::vector<std::string> dictionary;  // Byte strings worth inserting.
  bool notes_first_hits = false;        // For Session::first_hits.
};

struct FirstHit {
  CodePoint point;               // Up to three bytes before the coverage point.
  std::uint64_t executions = 0;  // 0 if a stored input made it.
};

using FirstHitsBySlot = std::map<std::uint32_t, FirstHit>;

struct TraceProgress {
  std::size_t frames_reached = 0;
  std::string closest;  // The encoded tree that got furthest, if any reached a frame.
  std::optional<std::uint64_t> reached_after_executions;
  std::optional<Seconds> reached_after;
};

struct SearchProgress {
  Seconds elapsed{};
  std::uint64_t executions = 0;  // New inputs, discarded ones included.
  std::uint64_t coverage = 0;    // Coverage points reached.
  std::uint64_t corpus_size = 0;
};

struct Discovery {
  Seconds elapsed{};
  std::uint64_t points = 0;  // Code, comparisons and key-frames that had been hit by then.
};

// Of all rounds so far.
struct SearchResult : SearchProgress, SearchCounts {
  std::uint64_t discarded = 0;
  std::uint64_t known_hits = 0;  // New inputs that ended in a bug that was known by then.
  std::uint64_t corpus_run = 0;  // How many trees of SearchPlan::corpus have run.

  std::vector<CorpusEntry> corpus;         // All that is worth keeping, stored or new.
  std::vector<std::string> redundant;      // The stored trees that added nothing.
  std::vector<std::string> failed_stored;  // Those that ended in a known bug.
  std::vector<std::string> samples;        // Some trees that passed.

  std::vector<Failure> failures;      // Distinct, and none that was known.
  std::vector<TraceProgress> traces;  // As in the last plan.
  std::vector<Discovery> discoveries;
  std::vector<SearchProgress> history;  // At most about a hundred samples.
};

}  // namespace coppice::detail
