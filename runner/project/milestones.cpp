// Names the commits at which something happened to a failure.
#include "runner/project/milestones.hpp"

#include "base/text.hpp"

namespace coppice::detail {

std::vector<Milestone> milestones_of(Workspace& workspace, const Failure& failure,
                                     const FailureHistory& history) {
  std::vector<Milestone> milestones;
  const auto add = [&](const char* event, const std::optional<Revision>& revision) {
    if (revision && !revision->commit.empty())
      milestones.push_back({event, describe_commit(workspace.repository(), *revision)});
  };
  add(history.failed_here ? "First failed" : "Found on another branch",
      history.first_failed.value_or(failure.found_in));
  add("Last passed", history.last_passed);
  add("Fixed", history.fixed_in);
  if (const std::optional<OnBase> standing = workspace.standing_of(failure, history)) {
    milestones.push_back({"Against the base", workspace.base()->describe(*standing)});
  }
  return milestones;
}

std::string describe_commit(const Repository& repository, const Revision& revision) {
  const std::string subject = repository.subject(revision.commit);
  return describe_revision(revision) + (subject.empty() ? "" : concat(" (", excerpt(subject), ')'));
}

}  // namespace coppice::detail
