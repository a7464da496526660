// All that a supervisor and a worker say to each other. What must outlive a worker's death is in status.hpp.
// A change here needs a new protocol_version.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/corpus_entry.hpp"
#include "base/failure.hpp"
#include "base/json.hpp"
#include "base/rename.hpp"
#include "base/verdict.hpp"
#include "coverage/watched_module.hpp"
#include "protocol/channel.hpp"
#include "protocol/search_counts.hpp"

namespace coppice::detail {

using Trace = std::vector<std::string>;  // Key-frames, in order.

struct AimPoint {
  CodePoint point;
  // From a changed line or a lost key-frame, in branches. At 0 it runs one.
  std::uint8_t distance = 0;

  static constexpr std::uint8_t far = 6;  // It is only in the same function, or in a caller.
};

struct CodeRange {
  std::string module;
  std::uint64_t load_bias = 0;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
};

// A place in the code that an execution went through.
struct Hit {
  CodePoint point;               // Within the coverage call.
  std::uint32_t first_slot = 0;  // It may have one for each way into it.
  std::uint32_t end_slot = 0;
};

// How much of a tree's run the supervisor wants to hear of.
enum class Detail : std::uint8_t {
  verdict,
  verdict_without_leaks,  // They are checked with a later tree.
  coverage,
  everything,
  input_only,  // The body runs only if it has draws.
};

// Whether to run a value that is outside its generator's present range.
enum class Excluded : std::uint8_t { run, skip };

struct Worker;

// A request's serve() is what the worker does with it, and is defined in lib/worker.
namespace message {

// ---- A worker's start and end.

// The supervisor's first word. The worker answers Started, sets up, and then says Ready.
struct Start {
  std::string property;
  std::uint64_t memory_limit = 0;
  BinaryCoverage coverage;
};

struct Started {
  std::vector<CodeRange> code;
  bool sanitized = false;
};

// From the worker, before the first tree that needs it. The supervisor passes it on in Adopt.
struct UsedShape {
  std::uint64_t key = 0;
  Json graph;
};

struct Ready {
  std::vector<CodeRange> code;  // Set-up may have loaded more.
  UsedShape shape;
  std::vector<std::string> arguments;
  std::vector<std::string> seeds;  // The trees that gen::seeded gives.
};

// From the supervisor, at any time. The worker tears down and returns from main().
struct Quit {
  static void serve(Worker& worker);
};

// ---- One input. The supervisor sends one of the first three. The worker sends each of the others as soon as
// it knows, so that a crash loses none, and ends with Done.

struct RunTree {
  std::string tree;
  Detail detail = Detail::verdict;
  bool avoids_user_code = false;       // In describing the input, for when a generator's function fails.
  std::vector<std::string> earlier{};  // Trees to run first. If one fails, that is the verdict.

  void serve(Worker& worker) const;
};

struct RunValue {
  Json input;
  std::string tree_hint;
  Excluded excluded = Excluded::run;
  bool seeks_renames = false;  // Then it is only read, with unknown keys standing for missing ones.

  void serve(Worker& worker) const;
};

struct Sample {
  std::uint64_t seed = 0;

  void serve(Worker& worker) const;
};

struct Described {
  Json input;  // Without its draws.
};

// The value fits the arguments.
struct Loaded {
  std::vector<std::string> notices;
  std::vector<Rename> renames;
};

struct Rebuilt {
  std::string tree;  // That makes the value exactly. Empty takes an earlier one back.
};

struct Diverged {
  Divergence divergence;
};

struct Stepped {
  std::size_t source = 0;
};

struct Drew {
  std::size_t source = 0;
  std::string label;
  Json value;
};

struct Noted {
  std::string expression;
  std::string value;
};

struct ReachedKeyframe {
  std::string name;
};

struct Done {
  Verdict verdict = Verdict::passed;
  std::vector<Hit> ran;  // For Detail::coverage, by first occurrence.
};

// ---- A search. The supervisor sends Prepare once, and Search for each round. The worker sends Found and
// Report as it goes, and ends each round with Paused.

struct Prepare {
  std::uint64_t seed = 0;
  std::string strategy;
  std::vector<std::string> without;
  std::vector<std::string> dictionary;
  std::vector<Trace> traces;
  std::vector<AimPoint> aim;
  bool compiler_coverage = true;
  bool expects_failures = false;
  bool tells_first_hits = false;

  void serve(Worker& worker) const;
};

// What other workers have found, to be taken up without running it. At any time after Prepare.
struct Adopt {
  std::vector<CorpusEntry> entries;
  std::vector<UsedShape> shapes;

  void serve(Worker& worker) const;
};

struct Search {
  std::vector<std::string> stored;  // Trees to run first.
  std::size_t example_count = 0;    // The first of those are examples.
  std::optional<std::uint64_t> runs;
  bool until_traces_reached = false;
  std::optional<Seconds> enumerates_within;  // In place of searching. It gives up if that would take longer.

  void serve(Worker& worker) const;
};

struct Found {
  CorpusEntry entry;
  std::uint64_t points = 0;  // Of any kind, that the worker has seen so far.
};

// The slots of coverage points that the worker has newly hit, if Prepare asked for them.
struct FirstHits {
  std::map<std::uint32_t, CodePoint> points;  // Each is up to three bytes before the slot's true point.
};

// The worker's counts so far: when it is asked, and before Failed and Paused.
struct Report {
  struct Progress {
    std::size_t frames = 0;
    std::string closest;
    std::uint64_t executions = 0;            // When the last frame was first reached,
    std::optional<Clock::duration> reached;  // and since the clock's epoch.
  };

  std::uint64_t coverage = 0;
  std::uint64_t corpus_size = 0;
  std::vector<Progress> traces;
  SearchCounts counts;
  std::vector<std::string> samples;  // Trees that have passed since the last report.
};

// The input and the incident are in the shared memory. The worker waits for Resume or Quit.
struct Failed {};

struct Resume {
  bool is_known = false;     // The same incident need not be told again.
  std::uint32_t frames = 0;  // Of its stack, that it takes to be sure that it is the same.
};

struct Paused {
  std::vector<CorpusEntry> kept;  // One with no features is kept for a trace or a target.
};

}  // namespace message

using Request =
    std::variant<message::Start, message::Quit, message::RunTree, message::RunValue, message::Sample,
                 message::Prepare, message::Adopt, message::Search, message::Resume>;

using Reply =
    std::variant<message::Started, message::Ready, message::UsedShape, message::Described, message::Loaded,
                 message::Rebuilt, message::Diverged, message::Stepped, message::Drew, message::Noted,
                 message::ReachedKeyframe, message::Done, message::Found, message::FirstHits, message::Report,
                 message::Failed, message::Paused>;

using ToSupervisor = Channel<Request, Reply>;
using ToWorker = Channel<Reply, Request>;

}  // namespace coppice::detail
