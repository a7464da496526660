#include "runner/plan/desk.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/wire.hpp"
#include "runner/plan/ctest_run.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

// The next `ctest` run of the build tree starts it afresh.
struct DeskAccount {
  std::string run;
  Seconds taken{};
};

}  // namespace

// GitHub, GitLab, CircleCI, Travis, Buildkite and Bitbucket all set the first.
bool is_in_ci() {
  const std::optional<std::string> said = environment_variable("CI");
  return (said && said != "false" && said != "0") ||
         std::ranges::any_of(
             std::array{"GITHUB_ACTIONS", "GITLAB_CI", "JENKINS_URL", "TF_BUILD", "TEAMCITY_VERSION",
                        "BUILDKITE", "CODEBUILD_BUILD_ID", "bamboo_buildKey"},
             [](const char* name) { return environment_variable(name).has_value(); });
}

void Desk::start_property(bool is_last) {
  is_last_ = is_last;
  allowance_.reset();
}

Seconds Desk::grant(Seconds wanted, Seconds cap, Seconds& taken, std::size_t sharers) {
  const Seconds left = std::max(cap - taken, Seconds::zero());
  if (!allowance_) allowance_ = left / static_cast<double>(sharers);
  const Seconds granted = std::min({wanted, *allowance_, left});
  *allowance_ -= granted;
  taken += granted;
  return granted;
}

// Nobody knows how many later properties will want time, so each may have half of what is left.
Seconds Desk::claim(Seconds wanted, Seconds cap) {
  const std::optional<CtestRun> ctest = CtestRun::find();
  if (!ctest) return grant(wanted, cap, taken_, is_last_ ? 1 : 2);
  DeskAccount account{ctest->private_path("")};
  const std::string path = parent_of(account.run) + "/coppice-desk";
  const FileLock lock(path);
  const std::string bytes = read_file(path, SIZE_MAX);
  if (bytes.starts_with(to_wire(account.run))) account = from_wire<DeskAccount>(bytes);
  const Seconds granted = grant(wanted, cap, account.taken, 2);
  write_plain_file(path, to_wire(account));
  return granted;
}

}  // namespace coppice::detail
