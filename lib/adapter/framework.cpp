// The engine's side of the seam in coppice/detail/framework.hpp: what comes before a framework's main(), and
// what a property's case does.
#include "coppice/detail/framework.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <list>
#include <map>

#include "adapter/unadapted.hpp"
#include "base/error.hpp"
#include "base/exit_status.hpp"
#include "base/text.hpp"
#include "coppice/lifecycle.hpp"
#include "coverage/modules.hpp"
#include "main/harness.hpp"
#include "protocol/status.hpp"
#include "worker/frameworks.hpp"
#include "worker/hooks.hpp"
#include "worker/own_allocator.hpp"
#include "worker/registry.hpp"
#include "worker/standalone.hpp"
#include "worker/worker.hpp"

// The linker's --wrap=main chooses these names.
// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" int __real_main(int argc, char** argv, char** environment);
extern "C" int __wrap_main(int argc, char** argv);
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)

namespace coppice::detail {
namespace {

using Words = std::vector<std::string>;

constexpr std::string_view case_marker = "coppice-case: ";

// CTest gives this to an ordinary case. A skip then has its own exit status, and no property runs beside the
// case.
constexpr std::string_view ordinary_case_flag = "--coppice-ordinary-case";

struct Skip {
  std::string reason;
  int exit_status;
};

// What this process was asked to do.
struct Invocation {
  Flags flags;
  Words framework_arguments;
  Words module_arguments;            // "--" and what follows it, for the module's own code.
  const Property* hosted = nullptr;  // In a worker and in a replay: the one whose body runs here.
  bool is_for_ordinary_case = false;
  std::optional<int> hosted_status;
  std::optional<Skip> skip;                    // By the framework.
  std::map<std::string, FrameworkCase> cases;  // Of the properties.
};

// The framework keeps pointers into its arguments, and may use them while the process exits.
Invocation& invocation() {
  static auto* const only = new Invocation;
  return *only;
}

void extend(Words& words, const Words& more) { words.insert(words.end(), more.begin(), more.end()); }

// The listing, less the properties of disabled cases, with the way to each property for its workers.
Json listing_with_workers(const std::vector<FrameworkCase>& cases) {
  Json json = listing();
  Json properties = Json::array();
  for (Json property : json.at("properties").items()) {
    const std::string name = property.at("name").text();
    if (std::ranges::any_of(cases, [&](const FrameworkCase& c) {
          return !c.enabled && c.property != nullptr && c.property->name == name;
        })) {
      continue;
    }
    Words arguments{"--property", name};
    extend(arguments, invocation().module_arguments);
    property.set("worker_arguments", Json::array_of(arguments));
    properties.push(std::move(property));
  }
  json.set("properties", std::move(properties));
  return json;
}

TestBinary this_binary() {
  return TestBinary::from_listing(loaded_modules().front().path, listing_with_workers({}));
}

void host(const Property& property) {
  invocation().hosted_status = serve_if_worker() ? 0 : reporting_errors([&] {
    return replay_alone(this_binary(), property.name, invocation().flags);
  });
}

// For a property whose case the framework has skipped.
void host_skip(const Property& property) {
  forget_hooks();
  static const Hook skip(Hook::Moment::setup,
                         [] { skip_property(invocation().skip->reason, invocation().hosted->site); });
  host(property);
}

void test_and_report(const Property& property) {
  std::string text;
  Outcome outcome;
  try {
    const TestBinary binary = this_binary();
    outcome = test_alone(binary, binary.property(property.name), invocation().flags,
                         [&](const std::string& more) { text += more; });
  } catch (const Error& error) {
    text += printable(error.what());
    outcome.exit_status = 2;
  }
  if (text.ends_with('\n')) text.pop_back();
  static auto* const files = new std::list<std::string>;
  const CaseResult result = outcome.exit_status == 0              ? CaseResult::passed
                            : outcome.exit_status == exit_skipped ? CaseResult::skipped
                                                                  : CaseResult::failed;
  frameworks().front()->report(
      result, text,
      outcome.file.empty() ? property.site : Site{files->emplace_back(outcome.file).c_str(), outcome.line});
}

void read_arguments(Words arguments) {
  const auto separator = std::ranges::find(arguments, "--");
  invocation().module_arguments.assign(separator, arguments.end());
  arguments.erase(separator, arguments.end());
  invocation().flags = take_flags(arguments);
  invocation().framework_arguments = std::move(arguments);
}

int run_framework(char* program) {
  Words& arguments = invocation().framework_arguments;
  extend(arguments, invocation().module_arguments);
  static auto* const argv = new std::vector{program};
  for (std::string& argument : arguments) argv->push_back(argument.data());
  argv->push_back(nullptr);
  return __real_main(static_cast<int>(argv->size() - 1), argv->data(), environ);
}

void tell_skips(Framework& framework) {
  framework.watch_for_skip();
  on_exit(
      [](int exit_status, void*) {
        if (!invocation().skip || exit_status != invocation().skip->exit_status) return;
        std::fflush(nullptr);
        _exit(exit_skipped);
      },
      nullptr);
}

int run_hosted(Framework& framework, const Property& property, char* program) {
  invocation().hosted = &property;
  invocation().framework_arguments = framework.step_aside();
  invocation().framework_arguments.push_back(invocation().cases.at(property.name).selector);
  framework.watch_for_skip();
  const int exit_status = run_framework(program);
  if (!invocation().hosted_status && invocation().skip && invocation().skip->exit_status == exit_status)
    host_skip(property);
  // The user's main() may have checks of its own, after the tests.
  if (const std::optional<int> hosted = invocation().hosted_status)
    return *hosted != 0 ? *hosted : exit_status;
  throw Error(concat(
      "the test framework did not run the case of ", property.name,
      "; make sure that main() gives it the command line, and that its fixtures and dependencies pass"));
}

int start_framework(Framework& framework, int argc, char** argv) {
  read_arguments({argv + 1, argv + argc});
  const Flags& flags = invocation().flags;
  Words& arguments = invocation().framework_arguments;
  // The listing also rejects duplicate names, in better words than a framework would.
  for (const PropertyInfo& property : this_binary().properties)
    invocation().cases[property.name] = framework.adopt(property_named(property.name));

  invocation().is_for_ordinary_case = std::erase(arguments, ordinary_case_flag) > 0;
  if (invocation().is_for_ordinary_case) tell_skips(framework);
  if (flags.contains("--help")) {
    std::puts(standalone_usage);
    arguments.emplace_back("--help");
    return run_framework(argv[0]);
  }
  if (flags.contains("--list")) {
    arguments = framework.step_aside();
    extend(arguments, framework.request_cases());
    run_framework(argv[0]);
    throw Error(concat("main() ended before the framework of the option ", framework.option,
                       " started; it must get the command line, and have an enabled case"));
  }
  if (!flags.contains("--property") && !flags.contains("--replay")) return run_framework(argv[0]);

  const Property& property = property_named(chosen_property(this_binary(), flags).name);
  if (std::getenv(worker_variable) != nullptr || flags.contains("--replay"))
    return run_hosted(framework, property, argv[0]);
  arguments.push_back(invocation().cases.at(property.name).selector);
  return run_framework(argv[0]);
}

int start(int argc, char** argv) {
  bypass_users_allocator();
  refuse_unadapted_frameworks();
  adopt_harness(argc, argv);
  if (std::getenv(worker_variable) == nullptr) {
    if (const std::optional<int> status = run_harness_on_files({argv + 1, argv + argc})) return *status;
  }
  return frameworks().empty() ? __real_main(argc, argv, environ)
                              : start_framework(*frameworks().front(), argc, argv);
}

}  // namespace

void run_case(const Property& property) {
  if (invocation().is_for_ordinary_case) return;
  if (invocation().hosted == nullptr) return test_and_report(property);
  // Another property gets here only as a dependency, and is tested in its own workers.
  if (invocation().hosted != &property || invocation().hosted_status || !divert_assertions()) return;
  static const Hook last_tidying(Hook::Moment::teardown, tidy_frameworks);
  host(property);
}

std::string target_name() {
  static const std::string name = this_binary().target();
  return name;
}

void note_skip(std::string_view reason, int exit_status) {
  if (!invocation().skip) invocation().skip = {std::string(reason), exit_status};
}

void list_cases(const std::vector<FrameworkCase>& cases) {
  // A line for each, since CMake parses a whole document for every value that it takes from it.
  std::string text = "\n";
  for (const FrameworkCase& listed : cases) {
    if (listed.property != nullptr && listed.enabled) continue;
    const Json json = Json::object({{"name", listed.name},
                                    {"selector", listed.selector},
                                    {"labels", join(listed.labels, ";")},
                                    {"enabled", listed.enabled}});
    text += concat(case_marker, json.compact(), '\n');
  }
  std::puts(concat(text, listing_marker, listing_with_workers(cases).compact()).c_str());
  std::fflush(stdout);
  _exit(0);
}

}  // namespace coppice::detail

int __wrap_main(int argc, char** argv) {
  return coppice::detail::reporting_errors([&] { return coppice::detail::start(argc, argv); });
}
