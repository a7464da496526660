// The outcomes of a file's branches, each with the code that runs only if it is taken: an arm of an `if`,
// what follows an arm that jumps away, a case, the body of a loop, or a handler.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "runner/source/definitions.hpp"

namespace coppice::detail {

struct BranchOutcome {
  std::string name;  // "parse: if (c == '[') is false". No other in the file has it.
  int line = 0;      // Of the condition or the label.
  SourceRange code;
  std::optional<std::size_t> parent;  // The nearest outcome whose code holds this one's.
};

// In the order of their code, so each is followed by those within it.
std::vector<BranchOutcome> outcomes_in(const std::vector<Definition>& definitions);

// The innermost one.
std::optional<std::size_t> outcome_at(const std::vector<BranchOutcome>& outcomes, Position position);

}  // namespace coppice::detail
