// coppice run: replays and searches the properties of one test binary.

#include "runner/ci/publish.hpp"
#include "runner/commands/properties.hpp"
#include "runner/execute/run_property.hpp"
#include "runner/plan/desk.hpp"
#include "runner/plan/total_budget.hpp"
#include "runner/project/shard.hpp"
#include "runner/report/json_report.hpp"
#include "runner/report/text_report.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

std::vector<PropertyRun> run_chosen_properties(const Arguments& arguments) {
  const Clock::time_point start = Clock::now();
  const TestBinary binary = TestBinary::load(*arguments.get("test-binary"));
  const std::vector<PropertyInfo> properties = chosen_properties(arguments, binary);
  const auto options_of = [&](const TestBinary& configured) {
    return read_run_options(arguments, configured, read_budget(arguments, configured));
  };
  const RunOptions common = options_of(binary);
  catch_interrupts();
  Archive archive(prepare_database(arguments, binary), binary);
  TextReport report(binary, archive.command_flags());
  std::optional<TotalBudget> total;
  if (common.budget.total) total.emplace(arguments, binary, properties, archive, start);
  Desk desk;

  std::vector<PropertyRun> runs;
  for (const PropertyInfo& property : properties) {
    RunOptions options =
        property.has_own_settings() ? options_of(binary.configured_for(property.name)) : common;
    if (total) {
      options.budget.claim_share = [&](double weight) { return total->claim(property, weight); };
      options.budget.claim_surplus = [&] { return total->claim_surplus(property); };
    }
    desk.start_property(&property == &properties.back());
    if (!total && !is_in_ci())
      options.budget.claim_more = [&](Seconds wanted) { return desk.claim(wanted, options.budget.cap); };
    runs.push_back(run_property(binary, property, options, archive, report));
    if (total) total->finish(runs.back().property, runs.back().accounted_time());
    if (interrupted()) break;
  }
  publish(runs, properties.size(), archive);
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
