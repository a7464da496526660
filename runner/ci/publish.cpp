#include "runner/ci/publish.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "corpus/base_history.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

std::vector<ReplayOutcome> outcomes_of(Store& store, const PropertyKey& key, const std::string& hash) {
  for (const Failure& stored : store.failures().of(key)) {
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
    for (const Failure& failure : run.failures) {
      std::vector<ReplayOutcome> outcomes;
      archive.read([&](Store& store) { outcomes = outcomes_of(store, run.key(), failure.hash); });
      if (outcomes.empty()) continue;
      const OnBase standing = base->judge(std::move(outcomes));
      standings[failure.hash] = {base->describe(standing), is_new(standing)};
    }
  }
  return standings;
}

}  // namespace

// Declares the function, and gives its address.
#define COPPICE_REPORT(name) \
  [] {                       \
    extern WriteReport name; \
    return name;             \
  }()

constexpr WriteReport* report_table[] = {
    COPPICE_REPORT(print_totals),
    COPPICE_REPORT(annotate_on_github),
    COPPICE_REPORT(summarise_on_github),
};

void publish(const std::vector<PropertyRun>& runs, std::size_t planned, Archive& archive) {
  const FinishedRuns finished{runs, planned, judge_against_base(runs, archive), archive};
  for (WriteReport* write : report_table) {
    try {
      write(finished);
    } catch (const Error& error) {
      print_warning(error.what());
    }
  }
}

}  // namespace coppice::detail
