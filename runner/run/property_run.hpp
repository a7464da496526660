// Everything about one property's run. Every report is written from this.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "corpus/revision.hpp"
#include "session/search_plan.hpp"
#include "session/test_binary.hpp"

namespace coppice::detail {

enum class RunStatus : std::uint8_t { passed, trace_lost, failed, error };  // A later one prevails.

struct ReportedFailure : Failure {
  enum class Source : std::uint8_t { search, example, database };

  Source source = Source::search;
  std::string example_path;          // Of an example.
  std::string origin;                // Of a stored failure: where it was first found, in words.
  std::optional<std::string> known;  // Why this bug is accepted for now.
  bool saved = false;                // Whether its ID resolves in the database.
};

struct ReportedTrace {
  Trace frames;
  std::string example_path;    // Of one that is checked in.
  TraceProgress progress;      // Any input counts as reaching a frame, but the cost is the fresh search's.
  std::string failure_hash{};  // Of one that was recorded from a failure.
  bool provisional = false;    // No passing run has reached it yet.

  bool reached() const { return progress.frames_reached == frames.size(); }
  bool is_checked_in() const { return failure_hash.empty(); }
  void advance(std::size_t frames_reached, const std::string& tree);  // Keeps the input that got furthest.
  std::optional<std::string> frame_missing_from(const TestBinary& binary) const;
};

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
  std::vector<ReportedFailure> failures;
  std::vector<ReportedFailure> known_failures;  // They do not turn the run red.
  std::vector<std::string> stale;               // The IDs of stored failures that do not fit this binary.
  std::vector<ReportedTrace> traces;
  std::vector<std::string> keyframes_never_true;  // Of all in the binary, in replay and search alike.
  std::vector<Message> messages;

  std::uint64_t replayed = 0;
  Seconds replay_time{};
  std::optional<Seconds> budget;  // Absent when only executions bound the search.
  std::string budget_reason;      // In a few lines, and printable. Empty for a budget as given.
  std::string searched_change;    // A fingerprint of the changed code, once `auto` has searched it in full.
  SearchResult search;  // Of all phases. Its failures and traces are above, and its corpus is saved.
  Json changes;         // What the search reached of the changed lines. Null when it was not aimed.

  PropertyKey key() const { return {target, property.name}; }
  const char* verdict() const;  // Its status, but "interrupted" for a pass that was cut short.
};

const char* status_name(RunStatus status);

// The exit status of a command that made these runs.
int exit_status_of(const std::vector<PropertyRun>& runs);

// Hears of a run as it goes.
class RunListener {
 public:
  virtual ~RunListener() = default;

  virtual void run_started(const PropertyRun&) {}
  virtual void message(const Message&) {}
  virtual void replaying(const PropertyRun&) {}
  virtual void search_started(const PropertyRun&, const SearchPlan&) {}
  virtual void searching(const SearchProgress&) {}
  virtual void failure_found(const ReportedFailure&) {}  // Saved if it can be, and not yet shrunk.
  virtual void shrinking(std::uint64_t /*executions*/, std::uint64_t /*nodes*/) {}
  virtual void failure_reported(const PropertyRun&, const ReportedFailure&) {}  // Before `run` holds it.
  virtual void run_finished(const PropertyRun&) {}
};

}  // namespace coppice::detail
