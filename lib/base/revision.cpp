#include "base/revision.hpp"

#include "base/failure_id.hpp"
#include "base/text.hpp"

namespace coppice::detail {

std::string describe_revision(const Revision& revision) {
  if (revision.commit.empty()) return "no commit";
  return printable(concat(short_id(revision.commit), revision.branch.empty() ? "" : " on " + revision.branch,
                          revision.changes.empty() ? "" : " with uncommitted changes"));
}

}  // namespace coppice::detail
