#include "worker/standalone.hpp"

#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <map>

#include "base/error.hpp"
#include "base/exit_status.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "coppice/detail/scopes.hpp"
#include "coverage/modules.hpp"
#include "session/examples.hpp"
#include "session/honesty.hpp"
#include "session/test_environment.hpp"
#include "worker/direct_replay.hpp"
#include "worker/registry.hpp"

namespace coppice::detail {

const char* const standalone_usage =
    R"(A Coppice property test. Alone, it replays the examples and does a short search.
`coppice run` adds the database, budgets and symbolised stacks.

  --property NAME  only this property
  --budget D       search each property for this long (default: COPPICE_BUDGET, or 1s)
  --runs N         search for this many executions instead
  --seed N         (default: COPPICE_SEED, or random)
  --replay FILE    run that example in this process, with no timeout, as for a debugger
  --list           describe the properties as JSON
)";

namespace {

void print(const std::string& text) {
  std::fputs(text.c_str(), stdout);
  std::fflush(stdout);
}

std::optional<std::uint64_t> number_flag(const Flags& flags, const std::string& flag) {
  if (!flags.contains(flag)) return std::nullopt;
  return parse_count(flags.at(flag), flag);
}

SearchPlan plan_from(const Flags& flags, const Settings& settings) {
  SearchPlan plan;
  plan.seed = number_flag(flags, "--seed")
                  .value_or(static_cast<std::uint32_t>(Clock::now().time_since_epoch().count()));
  plan.runs = number_flag(flags, "--runs");
  if (plan.runs) return plan;
  const std::string budget = flags.contains("--budget") ? flags.at("--budget") : "auto";
  const std::string recorded = settings.get("budget", "auto");
  plan.budget = budget != "auto"     ? parse_duration(budget, "--budget")
                : recorded == "auto" ? Seconds(1)
                                     : std::min(Seconds(1), parse_duration(recorded, "BUDGET"));
  return plan;
}

class SayingObserver final : public Observer {
 public:
  explicit SayingObserver(const Say& say) : say_(say) {}

 private:
  void notice(const std::string& text) override { say_(printable(concat("note: ", text, '\n'))); }

  const Say& say_;
};

int run_with(const Flags& flags) {
  if (flags.contains("--help") || flags.contains("--list")) {
    print(flags.contains("--help") ? standalone_usage
                                   : concat('\n', listing_marker, listing().compact(), '\n'));
    return 0;
  }
  const TestBinary binary = TestBinary::from_listing(loaded_modules().front().path, listing());
  if (binary.properties.empty()) throw Error("this binary has no property; add a COPPICE_PROPERTY");
  if (flags.contains("--replay")) return replay_alone(binary, chosen_property(binary, flags).name, flags);
  if (flags.contains("--property"))
    return test_alone(binary, chosen_property(binary, flags), flags, print).exit_status;
  int worst = exit_skipped;
  for (const PropertyInfo& property : binary.properties) {
    const int status = test_alone(binary, property, flags, print).exit_status;
    if (status != exit_skipped) worst = worst == exit_skipped ? status : std::max(worst, status);
  }
  return worst;
}

}  // namespace

Flags take_flags(std::vector<std::string>& arguments) {
  Flags flags;
  for (const auto& [flag, variable] : {std::pair{"--budget", "COPPICE_BUDGET"}, {"--seed", "COPPICE_SEED"}}) {
    if (const char* value = std::getenv(variable); value != nullptr && *value != '\0') flags[flag] = value;
  }
  std::vector<std::string> others;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const std::size_t equals = arguments[i].find('=');
    const std::string flag = arguments[i].substr(0, equals);
    if (std::string_view(standalone_usage).find(concat("\n  ", flag, ' ')) == std::string_view::npos &&
        flag != "--help") {
      others.push_back(arguments[i]);
      continue;
    }
    const bool takes_value = flag != "--list" && flag != "--help";
    if (takes_value && equals == std::string::npos && i + 1 == arguments.size())
      throw Error(concat(flag, " needs a value"));
    flags[flag] = !takes_value                  ? ""
                  : equals != std::string::npos ? arguments[i].substr(equals + 1)
                                                : arguments[++i];
  }
  arguments = std::move(others);
  return flags;
}

const PropertyInfo& chosen_property(const TestBinary& binary, const Flags& flags) {
  if (flags.contains("--property")) return binary.property(flags.at("--property"));
  if (binary.properties.size() != 1) throw Error("--replay needs --property NAME");
  return binary.properties[0];
}

namespace {

// Throws Skipped.
Outcome test_unless_skipped(const TestBinary& binary, const PropertyInfo& property, const Flags& flags,
                            const Say& say) {
  const Settings settings = binary.configured_for(property.name).settings;
  SearchPlan plan = plan_from(flags, settings);
  SessionOptions options;
  options.input_timeout = parse_duration(settings.get("input_timeout", "10s"), "INPUT_TIMEOUT");
  options.memory_limit = parse_size(settings.get("memory_limit", "2G"), "MEMORY_LIMIT");
  SayingObserver observer(say);
  Symbols addresses_only;
  Session session(binary, property, options, observer, addresses_only);
  const std::string name = concat(binary.target(), '.', property.name);

  int exit_status = 0;
  std::optional<Failure> first;
  std::size_t replayed = 0;
  for (const ExampleOutcome& outcome : replay_examples(session, binary, property.name)) {
    say(describe_example(outcome));
    exit_status = std::max(exit_status, !outcome.error.empty() ? 2 : outcome.turns_red() ? 1 : 0);
    if (outcome.turns_red() && !first) first = outcome.replay->failure;
    replayed += outcome.replay ? 1 : 0;
    if (outcome.replay && !outcome.fails() && !outcome.replay->tree.empty())
      plan.examples.push_back(outcome.replay->tree);
    if (!outcome.example.trace.empty()) plan.traces.push_back(outcome.example.trace);
  }
  const SearchResult result = exit_status == 0 && plan.budget != Seconds(0) && !session.skip_reason()
                                  ? session.search(plan)
                                  : SearchResult();
  for (const Failure& failure : result.failures) {
    say(concat(name, " FAILED (", failure.kind, ")\n\n", describe_failure(failure),
               "\nNothing is stored when a test runs alone. To keep this input, pass this output to "
               "`coppice promote -`.\n"));
    exit_status = 1;
    if (!first) first = failure;
  }
  std::vector<std::string> problems;
  if (!first && !session.skip_reason()) {
    for (const std::string& note : idle_rules(result)) say(printable(concat("note: ", note, '\n')));
    problems = shortcomings(result);
  }
  if (const std::optional<std::string> problem = session.end(); problem && !first)
    problems.push_back(*problem);
  if (exit_status == 0 && problems.empty() && session.skip_reason()) throw Skipped(*session.skip_reason());
  for (const std::string& problem : problems) {
    say(printable(concat("error: ", problem, '\n')));
    exit_status = 2;
  }
  say(concat(name, exit_status == 0 ? " passed. " : " did not pass. ", count_inputs(replayed, result),
             " (seed ", plan.seed, ")\n"));
  return first ? Outcome{exit_status, first->file, first->line} : Outcome{exit_status, {}, 0};
}

}  // namespace

Outcome test_alone(const TestBinary& binary, const PropertyInfo& property, const Flags& flags,
                   const Say& say) {
  const EngineScope scope;
  try {
    return test_unless_skipped(binary, property, flags, say);
  } catch (const Skipped& skipped) {
    say(printable(concat(binary.target(), '.', property.name, " was skipped: ", skipped.what(), '\n')));
    return {exit_skipped, {}, 0};
  }
}

int replay_alone(const TestBinary& binary, const std::string& property, const Flags& flags) {
  const EngineScope scope;
  adopt_variables(binary.environment);
  return replay_directly(property_named(property), flags.at("--replay"),
                         binary.settings.get("working_directory"));
}

int reporting_errors(const std::function<int()>& work) {
  try {
    return work();
  } catch (const Error& error) {
    std::fprintf(stderr, "error: %s\n", printable(error.what()).c_str());
    return 2;
  }
}

int run_standalone(std::vector<std::string> arguments) {
  const EngineScope scope;
  return reporting_errors([&] {
    const Flags flags = take_flags(arguments);
    if (!arguments.empty()) throw Error(concat("unknown argument ", arguments[0], "; see --help"));
    return run_with(flags);
  });
}

}  // namespace coppice::detail
