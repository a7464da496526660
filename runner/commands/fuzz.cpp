// coppice fuzz: a long search of every property of a build.
#include <sched.h>

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/campaign/campaign.hpp"
#include "runner/project/builds.hpp"
#include "runner/project/shard.hpp"
#include "runner/project/workspace.hpp"
#include "runner/report/json_report.hpp"
#include "runner/system/console.hpp"

namespace coppice::detail {
namespace {

// The affinity mask, so that a batch job keeps to the cores that it was given.
unsigned available_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? static_cast<unsigned>(CPU_COUNT(&cores)) : 1;
}

std::optional<Seconds> campaign_budget(const Arguments& arguments) {
  std::optional<Seconds> budget;
  if (const auto text = arguments.get("--budget")) budget = parse_duration(*text, "--budget");
  if (const auto text = environment_variable("COPPICE_TOTAL_BUDGET"))
    budget = std::min(budget.value_or(Seconds::max()), parse_duration(*text, "COPPICE_TOTAL_BUDGET"));
  return budget;
}

// The campaign times each turn, whatever budget the property has in CI.
Budget turn_budget(const Arguments& arguments, const TestBinary& binary) {
  Budget budget = read_budget(arguments, binary);
  if (!arguments.has("--budget")) budget.fixed.reset();
  budget.total.reset();
  return budget;
}

std::vector<Entrant> entrants_of(const std::vector<TestBinary>& binaries, const Arguments& arguments) {
  const std::vector<std::string> wanted = arguments.all("--property");
  std::set<std::string> unmatched(wanted.begin(), wanted.end());
  const auto options_of = [&](const TestBinary& binary) {
    return read_run_options(arguments, binary, turn_budget(arguments, binary));
  };
  std::vector<Entrant> entrants;
  for (const TestBinary& binary : binaries) {
    std::optional<RunOptions> common;
    for (const PropertyInfo& property : binary.properties) {
      bool is_wanted = wanted.empty();
      for (const std::string& name :
           {property.name, binary.target(), concat(binary.target(), '.', property.name)}) {
        is_wanted = is_wanted || std::ranges::count(wanted, name) > 0;
        unmatched.erase(name);
      }
      if (!is_wanted) continue;
      if (!common) common = options_of(binary);
      RunOptions options =
          property.has_own_settings() ? options_of(binary.configured_for(property.name)) : *common;
      options.session.keep_going = true;
      options.require_traces = false;  // A short turn that misses one proves nothing.
      entrants.push_back({&binary, property, options});
    }
  }
  if (!unmatched.empty()) {
    throw Error(concat("--property: nothing in this build is called \"", excerpt(*unmatched.begin()),
                       "\"; `ctest -N -L property` lists the names"));
  }
  const auto first = static_cast<std::ptrdiff_t>(first_for_shard(entrants.size(), arguments));
  std::rotate(entrants.begin(), entrants.begin() + first, entrants.end());
  return entrants;
}

CampaignOptions campaign_options(const Arguments& arguments, const Entrant& any) {
  CampaignOptions options;
  options.budget = campaign_budget(arguments);
  options.one_turn_each = arguments.has("--runs") || options.budget == Seconds::zero();
  options.cores = arguments.has("--jobs") ? any.options.session.jobs : available_cores();
  options.is_shard = arguments.has("--shard");
  options.seed = any.options.seed;
  options.database = prepare_database(arguments, *any.binary);
  if (const auto path = arguments.get("--export")) {
    options.export_path = *path;
    export_shard(options.database, *any.binary, *path);  // A bad path should not wait for the first failure.
  }
  return options;
}

int fuzz_and_report(const Arguments& arguments, Json& report) {
  const std::optional<std::string> named = arguments.get("build-dir");
  const std::string folder = named ? absolute_path(*named) : Workspace(arguments).builds_root();
  const TestBinaries built = load_test_binaries(folder);
  const bool wants_all = !arguments.has("--property");
  for (const std::string& problem : built.problems) (wants_all ? print_error : print_warning)(problem);
  std::vector<Entrant> entrants = entrants_of(built.binaries, arguments);
  if (entrants.empty()) {
    throw Error(concat("no property is built under ", printable(folder),
                       "; build a project that calls add_property_test, and name its build directory"));
  }
  const CampaignOptions options = campaign_options(arguments, entrants.front());

  catch_interrupts();
  const std::string until = options.budget          ? " for " + format_duration(*options.budget)
                            : options.one_turn_each ? ""
                                                    : " until interrupted";
  print_line(concat("Fuzzing ", entrants.size(), entrants.size() == 1 ? " property" : " properties", " on ",
                    plural(options.cores, "core"), until, ", seed ", options.seed,
                    options.database.path.empty() ? "" : ", into " + printable(options.database.path)));
  const bool exported = run_campaign(entrants, options);
  report = campaign_json(entrants);

  PropertyRun worst;
  for (const Entrant& entrant : entrants) worst.status = std::max(worst.status, entrant.status);
  return !exported || (wants_all && !built.problems.empty()) ? int{exit_error} : exit_status_of({worst});
}

int fuzz_build(const Arguments& arguments) {
  return with_json_report(arguments.get("--json"),
                          [&](Json& report) { return fuzz_and_report(arguments, report); });
}

}  // namespace

Command fuzz_command() {
  std::vector<Parameter> parameters{
      {"build-dir", "", "A CMake build tree; else the one here, or those in this repository"},
      {"--budget", "D", "Time for the whole campaign, like 8h; else until interrupted"},
      {"--runs", "N", "Give each property this many executions instead"},
      {"--jobs", "N", "Workers in all; else one for each core"},
      {"--property", "NAME", "Only this property, target or target.property; may be repeated"},
      from_parameter(),
      {"--export", "FILE", "Export the database here before printing a failure, each minute and at the end"},
      {"--json", "FILE", "Write the results here too"}};
  const std::set<std::string> shared{"--seed",      "--shard",         "--coverage",
                                     "--strategy",  "--without",       "--shrink-limit",
                                     "--no-shrink", "--input-timeout", "--memory-limit"};
  for (Parameter& parameter : search_parameters()) {
    if (shared.contains(parameter.name)) parameters.push_back(std::move(parameter));
  }
  return {"fuzz", "Search every property of a build, for as long as you can spare", parameters, fuzz_build};
}

}  // namespace coppice::detail
