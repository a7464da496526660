// The last lines of the log.
#include "base/failure_id.hpp"
#include "runner/ci/publish.hpp"
#include "runner/report/summary.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {

void print_totals(const FinishedRuns& finished) {
  if (finished.planned > 1) print_line('\n' + summarise_all(finished.runs, finished.planned));
  for (const auto& [hash, standing] : finished.standings)
    print_line(concat("Failure ", short_id(hash), " is ", standing.words, '.'));
}

}  // namespace coppice::detail
