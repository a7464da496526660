// What a search is asked to do, and what it did.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/json.hpp"
#include "base/units.hpp"
#include "session/failure.hpp"

namespace coppice::detail {

using Trace = std::vector<std::string>;

// A coverage point: the return address of a coverage call, or the start of a block, in a module's ELF file.
struct CodePoint {
  std::string module;
  std::uint64_t address = 0;
};

struct AimPoint {
  CodePoint point;
  bool changed = false;  // It runs a changed line. Otherwise it is only near one.
};

struct SearchPlan {
  std::uint64_t seed = 0;
  std::optional<Seconds> budget;        // The search ends at the first of its bounds.
  std::optional<std::uint64_t> runs;    // New inputs, over all jobs.
  std::vector<std::string> corpus;      // Encoded trees to start from, best first. Any bytes are safe.
  std::vector<std::string> examples;    // Encoded trees to stay near, whether or not they add coverage.
  std::vector<Trace> traces;            // Searched for piece by piece.
  bool until_traces_reached = false;    // A further bound.
  std::vector<AimPoint> aim;            // Inputs that run these are favoured.
  std::vector<std::string> dictionary;  // Byte strings worth inserting.
};

struct CorpusInput {
  std::string tree;                     // Encoded. An input from SearchPlan::corpus keeps its bytes.
  std::vector<std::uint32_t> features;  // Comparable within one build of the binary.
};

struct TraceProgress {
  std::size_t frames_reached = 0;
  std::string closest;  // The encoded tree that got furthest, if any reached a frame.
  std::optional<std::uint64_t> reached_after_executions;
  std::optional<Seconds> reached_after;
};

struct LabelCount {
  std::uint64_t executions = 0;
  double required_share = 0;
};

struct TechniqueCount {
  std::uint64_t uses = 0;
  std::uint64_t finds = 0;
};

struct SearchProgress {
  Seconds elapsed{};
  std::uint64_t executions = 0;  // New inputs, discarded ones included.
  std::uint64_t coverage = 0;    // Coverage points reached.
  std::uint64_t corpus_size = 0;
};

struct SearchResult : SearchProgress {
  std::uint64_t discarded = 0;
  std::map<std::string, std::uint64_t> discards;  // By "file:line: what rejected it".
  std::uint64_t known_hits = 0;                   // New inputs that ended in a bug that was known by then.
  std::size_t corpus_loaded = 0;                  // How many of SearchPlan::corpus there was time to run.
  std::vector<CorpusInput> corpus;                // All that is worth keeping, loaded or new.
  bool corpus_complete = false;         // False if a worker died, so `corpus` may lack loaded inputs.
  std::vector<Failure> failures;        // Distinct, and none that was known.
  std::vector<TraceProgress> traces;    // As in SearchPlan::traces.
  std::vector<std::uint64_t> aim_runs;  // As in SearchPlan::aim: the executions that hit each.
  std::map<std::string, std::uint64_t> keyframes;  // Executions in which each was true.
  std::map<std::string, LabelCount> labels;
  std::map<std::string, double> targets;  // The best score of each.
  std::map<std::string, TechniqueCount> techniques;
  std::vector<SearchProgress> history;  // At most about a hundred samples.
};

}  // namespace coppice::detail
