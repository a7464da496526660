// What the phases of one property's run share.
#pragma once

#include <string>
#include <vector>

#include "runner/execute/recorder.hpp"
#include "runner/plan/options.hpp"
#include "runner/project/archive.hpp"

namespace coppice::detail {

struct RunContext {
  const TestBinary& binary;
  const RunOptions& options;
  Archive& archive;
  Session& session;
  Recorder& recorder;
  PropertyRun& run;
};

// An example or a stored failure that was replayed and did not fail.
struct PassingInput {
  std::string tree;          // Empty when no generator tree rebuilds it.
  std::string failure_hash;  // Empty for an example.
  std::vector<std::string> events;
};

// The encoded trees, best first.
inline std::vector<std::string> stored_corpus(const RunContext& context) {
  std::vector<std::string> trees;
  context.archive.read([&](Store& store) {
    for (CorpusEntry& entry : store.entries().best(context.run.key(), CorpusLimits().entries))
      trees.push_back(std::move(entry.tree));
  });
  return trees;
}

}  // namespace coppice::detail
