// Judges the failures against the base, and hands them to the log and to GitHub Actions.
#include "runner/ci/publish.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/failure_id.hpp"
#include "base/text.hpp"
#include "corpus/base_history.hpp"
#include "runner/ci/annotations.hpp"
#include "runner/ci/step_summary.hpp"
#include "runner/report/console.hpp"

namespace coppice::detail {
namespace {

std::vector<ReplayOutcome> outcomes_of(Store& store, const PropertyKey& key, const std::string& hash) {
  for (const StoredFailure& stored : store.failures().of(key)) {
    const std::vector<std::string> hashes = stored.hashes();
    if (std::ranges::find(hashes, hash) != hashes.end()) return store.failures().outcomes(stored);
  }
  return {};
}

// A failure that is in no database cannot be judged.
Standings judge_against_base(const std::vector<PropertyRun>& runs, Archive& archive) {
  if (std::ranges::all_of(runs, [](const PropertyRun& run) { return run.failures.empty(); })) return {};
  const std::optional<BaseHistory> base = BaseHistory::of(archive.repository(), archive.revision());
  if (!base) return {};
  Standings standings;
  for (const PropertyRun& run : runs) {
    for (const ReportedFailure& failure : run.failures) {
      std::vector<ReplayOutcome> outcomes;
      archive.read([&](Store& store) { outcomes = outcomes_of(store, run.key(), failure.hash); });
      if (!outcomes.empty()) standings[failure.hash] = base->describe(base->judge(std::move(outcomes)));
    }
  }
  return standings;
}

}  // namespace

void publish_to_ci(const std::vector<PropertyRun>& runs, Archive& archive) {
  const Standings standings = judge_against_base(runs, archive);
  for (const auto& [hash, standing] : standings)
    print_line(concat("Failure ", short_id(hash), " is ", standing, '.'));

  if (environment_variable("GITHUB_ACTIONS") != "true") return;
  const std::string& work_dir = archive.repository().work_dir();
  const std::string top = work_dir.empty() ? environment_variable("GITHUB_WORKSPACE").value_or("") : work_dir;
  for (const PropertyRun& run : runs) {
    for (const std::string& annotation : annotations_of(run, standings, top)) print_line(annotation);
  }
  try {
    if (const auto path = environment_variable("GITHUB_STEP_SUMMARY"))
      add_to_step_summary(*path, runs, standings);
  } catch (const Error& error) {
    print_warning(concat("there is no step summary: ", error.what()));
  }
}

}  // namespace coppice::detail
