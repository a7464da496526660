// Merges flags, variables and the settings in the binary.
#include "runner/plan/options.hpp"

#include <algorithm>
#include <random>

#include "base/error.hpp"
#include "base/text.hpp"
#include "runner/project/shard.hpp"
#include "runner/system/system.hpp"
#include "search/names.hpp"

namespace coppice::detail {
namespace {

constexpr std::uint64_t max_jobs = 1024;

// A value as it was written, and where.
struct Given {
  std::string text;
  std::string origin;

  Seconds duration() const { return parse_duration(text, origin); }
  std::uint64_t count() const { return parse_count(text, origin); }
};

std::optional<Given> given(const Arguments& arguments, const std::string& flag,
                           const char* variable = nullptr) {
  if (const auto text = arguments.get(flag)) return Given{*text, flag};
  if (const auto text = variable ? environment_variable(variable) : std::nullopt)
    return Given{*text, variable};
  return std::nullopt;
}

Given recorded(const TestBinary& binary, std::string key, std::string_view fallback) {
  std::string text = binary.settings.get(key, fallback);
  for (char& letter : key) letter = letter == '_' ? letter : static_cast<char>(letter - 'a' + 'A');
  return {std::move(text), key + " of add_property_test"};
}

bool is_on(const Given& setting) {
  for (const char* word : {"1", "on", "true", "yes"}) {
    if (equal_ignoring_case(setting.text, word)) return true;
  }
  for (const char* word : {"0", "off", "false", "no"}) {
    if (equal_ignoring_case(setting.text, word)) return false;
  }
  throw Error(
      concat(setting.origin, ": \"", excerpt(setting.text), "\" is neither on nor off; write 1 or 0"));
}

std::string one_of_names(const Given& setting, const std::vector<std::string>& names) {
  if (std::find(names.begin(), names.end(), setting.text) != names.end()) return setting.text;
  throw Error(concat(setting.origin, ": \"", excerpt(setting.text), "\" is unknown; choose from ",
                     join(names, ", ")));
}

SessionOptions read_session_options(const Arguments& arguments, const TestBinary& binary) {
  SessionOptions options = read_limits(arguments, binary);
  if (const auto limit = given(arguments, "--shrink-limit")) options.shrink_limit = limit->duration();
  if (arguments.has("--no-shrink")) options.shrink_limit = Seconds::zero();
  if (const auto keep_going = given(arguments, "--keep-going", "COPPICE_KEEP_GOING")) {
    options.keep_going = is_on(*keep_going);
  }
  const Given jobs = given(arguments, "--jobs").value_or(recorded(binary, "jobs", "1"));
  if (jobs.count() == 0 || jobs.count() > max_jobs) {
    throw Error(concat(jobs.origin, ": cannot run ", jobs.count(), " workers; give 1 to ", max_jobs));
  }
  options.jobs = static_cast<unsigned>(jobs.count());
  if (const auto name = given(arguments, "--strategy"))
    options.strategy = one_of_names(*name, strategy_names());
  for (const std::string& name : arguments.all("--without")) {
    options.without.push_back(one_of_names({name, "--without"}, technique_names()));
  }
  return options;
}

// Where they cross, a flag moves an option, and either moves a default.
void read_floor_and_cap(Budget& budget, const Arguments& arguments, const TestBinary& binary) {
  const Given floor = given(arguments, "--min-budget").value_or(recorded(binary, "min_budget", "1s"));
  const Given cap = given(arguments, "--max-budget").value_or(recorded(binary, "max_budget", "60s"));
  budget.floor = floor.duration();
  budget.cap = cap.duration();
  if (budget.floor <= budget.cap) return;
  const auto rank = [&](const char* flag, const char* key) {
    return arguments.has(flag) ? 2 : binary.settings.get(key).empty() ? 0 : 1;
  };
  const int floor_lead = rank("--min-budget", "min_budget") - rank("--max-budget", "max_budget");
  if (floor_lead == 0)
    throw Error(concat(floor.origin, " is more than ", cap.origin, "; lower it, or raise the cap"));
  budget.floor = budget.cap = floor_lead > 0 ? budget.floor : budget.cap;
}

}  // namespace

std::vector<Parameter> limit_parameters() {
  return {{"--input-timeout", "D", "Time for one execution"},
          {"--memory-limit", "SIZE", "Memory for one execution"}};
}

std::vector<Parameter> search_parameters() {
  std::vector<Parameter> parameters{
      {"--budget", "D|auto", "Time for each property, like 10s; 0 only replays (COPPICE_BUDGET)"},
      {"--min-budget", "D", "The floor of an auto budget"},
      {"--max-budget", "D", "The cap of an auto budget"},
      {"--runs", "N", "Bound the search by executions instead of time"},
      {"--seed", "N", "Random unless given (COPPICE_SEED)"},
      {"--jobs", "N", "Workers for each property"},
      shard_parameter(),
      {"--coverage", "KIND", join(coverage_names(), ", ")},
      {"--strategy", "NAME", join(strategy_names(), ", ")},
      {"--without", "TECHNIQUE", "Switch a search technique off; may be repeated"},
      {"--keep-going", "", "Search on past failures, and report each bug once (COPPICE_KEEP_GOING)"},
      {"--require-traces", "", "Exit 3 when a checked-in trace is not reached"},
      {"--shrink-limit", "D", "Time for shrinking each failure"},
      {"--no-shrink", "", "Report failures as they were found"}};
  for (Parameter& limit : limit_parameters()) parameters.push_back(std::move(limit));
  return parameters;
}

std::uint64_t read_seed(const Arguments& arguments) {
  const std::optional<Given> seed = given(arguments, "--seed", "COPPICE_SEED");
  return seed ? seed->count() : std::random_device()();
}

SessionOptions read_limits(const Arguments& arguments, const TestBinary& binary) {
  const Given time = given(arguments, "--input-timeout").value_or(recorded(binary, "input_timeout", "10s"));
  const Given memory = given(arguments, "--memory-limit").value_or(recorded(binary, "memory_limit", "2G"));
  SessionOptions options;
  options.input_timeout = time.duration();
  options.memory_limit = parse_size(memory.text, memory.origin);
  if (options.input_timeout == Seconds::zero() || options.memory_limit == 0) {
    throw Error(concat(options.memory_limit == 0 ? memory.origin : time.origin,
                       ": every input would exceed a limit of 0; give a larger one"));
  }
  return options;
}

Budget read_budget(const Arguments& arguments, const TestBinary& binary) {
  Budget budget;
  if (const auto runs = given(arguments, "--runs")) budget.runs = runs->count();
  const Given time =
      given(arguments, "--budget", "COPPICE_BUDGET").value_or(recorded(binary, "budget", "auto"));
  if (!equal_ignoring_case(time.text, "auto")) budget.fixed = time.duration();
  if (budget.runs && !arguments.has("--budget")) budget.fixed.reset();

  read_floor_and_cap(budget, arguments, binary);
  if (const auto total = environment_variable("COPPICE_TOTAL_BUDGET")) {
    budget.total = parse_duration(*total, "COPPICE_TOTAL_BUDGET");
  }
  return budget;
}

RunOptions read_run_options(const Arguments& arguments, const TestBinary& binary, Budget budget) {
  RunOptions options;
  options.budget = std::move(budget);
  options.seed = seed_for_shard(read_seed(arguments), arguments);
  options.require_traces = arguments.has("--require-traces") || binary.settings.flag("require_traces");
  options.session = read_session_options(arguments, binary);
  const Given kind = given(arguments, "--coverage").value_or(recorded(binary, "coverage", "auto"));
  options.coverage = choose_coverage(one_of_names(kind, coverage_names()), binary, options.session,
                                     options.budget.fixed != Seconds::zero() && options.budget.runs != 0U);
  options.dump_corpus = arguments.get("--dump-corpus").value_or("");
  return options;
}

}  // namespace coppice::detail
