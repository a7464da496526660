// Everything about one property's run. Every report is written from this.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <algorithm>
#include "base/revision.hpp"
#include "runner/plan/trace.hpp"
#include "session/search_plan.hpp"
#include "session/test_binary.hpp"

namespace coppice::detail {

enum class RunStatus : std::uint8_t { passed, skipped, trace_lost, failed, error };  // A later one prevails.

// Its text is printable.
struct Message {
  enum class Level : std::uint8_t { note, warning, error };

  Level level;
  std::string text;
};

struct PropertyRun {
  std::string target;
  std::string binary;
  PropertyInfo property;
  Revision revision;
  std::uint64_t seed = 0;
  std::string coverage_kind;
  Clock::time_point started_at = Clock::now();

  RunStatus status = RunStatus::passed;
  bool interrupted = false;
  std::string skip_reason;  // Printable.
  std::vector<Failure> failures;
  std::vector<Failure> known_failures;  // They do not turn the run red.
  std::vector<std::string> stale;       // The IDs of stored failures that do not fit this binary.
  std::vector<ReportedTrace> traces;
  std::vector<std::string> keyframes_never_true;  // Of all in the binary, in replay and search alike.
  std::vector<Message> messages;

  std::uint64_t replayed = 0;
  Seconds replay_time{};
  std::optional<Seconds> budget;  // Absent when only executions bound the search.
  std::string budget_reason;      // In a few lines, and printable. Empty for a budget as given.
  bool budget_may_grow = false;
  Json further_search;        // How far `auto` got beyond its first round, for the next run to go on from.
  SearchResult search;        // Of all phases. Its failures and traces are above, and its corpus is saved.
  Json changes;               // What the search reached of the changed lines. Null when it was not aimed.
  Json derived_keyframes;     // A KeyframeReach. Null where none could be derived.
  std::vector<AimPoint> aim;  // What `search.aim_runs` counts.

  PropertyKey key() const { return {target, property.name}; }
  // A search overruns its time a little, and that is left out.
  Seconds accounted_time() const {
    return replay_time + std::min(search.elapsed, budget.value_or(search.elapsed));
  }
  const char* verdict() const;  // Its status, but "interrupted" for a pass that was cut short.
};

const char* status_name(RunStatus status);

// The exit status of a command that made these runs.
int exit_status_of(const std::vector<PropertyRun>& runs);

Json labels_json(const SearchResult& search);
Json run_details(const PropertyRun& run);  // What the database keeps of a run beside its counts.

// Hears of a run as it goes.
class RunListener {
 public:
  virtual ~RunListener() = default;

  virtual void run_started(const PropertyRun&) {}
  virtual void message(const Message&) {}
  virtual void replaying(const PropertyRun&) {}
  virtual void loading(std::uint64_t /*run*/, std::uint64_t /*stored*/) {}
  virtual void search_started(const PropertyRun&, const SearchPlan&) {}
  virtual void searching(const SearchProgress&) {}
  virtual void failure_found(const Failure&) {}  // Saved if it can be, and not yet shrunk.
  virtual void shrinking(std::uint64_t /*executions*/, std::uint64_t /*nodes*/) {}
  virtual void failure_reported(const PropertyRun&, const Failure&) {}  // Before `run` holds it.
  virtual void run_finished(const PropertyRun&) {}
};

}  // namespace coppice::detail
