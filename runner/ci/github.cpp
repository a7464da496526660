// The reports for GitHub Actions.
#include "base/error.hpp"
#include "runner/ci/annotations.hpp"
#include "runner/ci/publish.hpp"
#include "runner/ci/step_summary.hpp"
#include "runner/system/console.hpp"
#include "runner/system/system.hpp"

namespace coppice::detail {
namespace {

bool is_on_github() { return environment_variable("GITHUB_ACTIONS") == "true"; }

}  // namespace

void annotate_on_github(const FinishedRuns& finished) {
  if (!is_on_github()) return;
  const std::string& work_dir = finished.archive.repository().work_dir();
  const std::string top = work_dir.empty() ? environment_variable("GITHUB_WORKSPACE").value_or("") : work_dir;
  for (const std::string& annotation : annotations_of(finished.runs, finished.standings, top))
    print_line(annotation);
}

void summarise_on_github(const FinishedRuns& finished) {
  const std::optional<std::string> path = environment_variable("GITHUB_STEP_SUMMARY");
  try {
    if (is_on_github() && path) add_to_step_summary(*path, finished.runs, finished.standings);
  } catch (const Error& error) {
    throw Error(concat("there is no step summary: ", error.what()));
  }
}

}  // namespace coppice::detail
