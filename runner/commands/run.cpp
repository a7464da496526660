// coppice run: replays and searches the properties of one test binary.
#include <algorithm>

#include "base/text.hpp"
#include "runner/budget/total_budget.hpp"
#include "runner/campaign/shard.hpp"
#include "runner/ci/publish.hpp"
#include "runner/commands/properties.hpp"
#include "runner/report/console.hpp"
#include "runner/report/json_report.hpp"
#include "runner/report/summary.hpp"
#include "runner/report/text_report.hpp"
#include "runner/run/run_property.hpp"

namespace coppice::detail {
namespace {

std::vector<PropertyRun> run_chosen_properties(const Arguments& arguments) {
  const Clock::time_point start = Clock::now();
  const TestBinary binary = TestBinary::load(*arguments.get("test-binary"));
  const std::vector<PropertyInfo> properties = chosen_properties(arguments, binary);
  RunOptions options = read_run_options(arguments, binary, read_budget(arguments, binary));
  catch_interrupts();
  Archive archive(prepare_database(arguments, binary), binary);
  TextReport report(binary, archive.command_flags());
  std::optional<TotalBudget> total;
  if (options.budget.total) total.emplace(options.budget, binary, properties, archive, start);

  std::vector<PropertyRun> runs;
  for (const PropertyInfo& property : properties) {
    if (total) options.budget.claim_share = [&](double weight) { return total->claim(property, weight); };
    runs.push_back(run_property(binary, property, options, archive, report));
    if (total) total->finish(runs.back());
    if (interrupted()) break;
  }
  if (properties.size() > 1) print_line('\n' + summarise_all(runs, properties.size()));
  publish_to_ci(runs, archive);
  return runs;
}

int run_binary(const Arguments& arguments) {
  return with_json_report(arguments.get("--json"), [&](Json& report) {
    const std::vector<PropertyRun> runs = run_chosen_properties(arguments);
    const int status = exit_status_of(runs);
    keep_output_in_ctest(status == exit_passed);
    report = json_report(runs);
    return status;
  });
}

}  // namespace

Command run_command() {
  std::vector<Parameter> parameters = property_parameters();
  for (Parameter& parameter : search_parameters()) parameters.push_back(std::move(parameter));
  parameters.push_back(from_parameter());
  parameters.push_back({"--json", "FILE", "Write the results here too"});
  parameters.push_back({"--dump-corpus", "DIR", "Write each corpus input here as raw bytes"});
  return {"run", "Replay a test binary's examples and stored failures, then search", parameters, run_binary};
}

}  // namespace coppice::detail
