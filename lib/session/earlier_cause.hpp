// Explains a failure that its input alone does not repeat, by the inputs that ran before it.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "session/prober.hpp"

namespace coppice::detail {

// Encoded trees.
struct WorkersPast {
  std::vector<std::string> journal;  // What it ran first, in order.
  std::vector<std::string> corpus;   // Some of what it ran later, if the journal was full.
};

// The failure with the shortest run of inputs that repeats it in every fresh process, each of them shrunk.
// Nothing if there is no short one, or none was found within the shrink limit.
std::optional<Failure> with_earlier_cause(SessionContext& context, Prober& prober, const Failure& flaky,
                                          const WorkersPast& past);

}  // namespace coppice::detail
