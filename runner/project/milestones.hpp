// A failure's history in words, for `show` and the HTML report.
#pragma once

#include <string>
#include <vector>

#include "runner/project/workspace.hpp"

namespace coppice::detail {

// Both are printable.
struct Milestone {
  std::string event;
  std::string description;
};

std::vector<Milestone> milestones_of(Workspace& workspace, const Failure& failure,
                                     const FailureHistory& history);

// With the commit's subject, where this clone has it.
std::string describe_commit(const Repository& repository, const Revision& revision);

}  // namespace coppice::detail
