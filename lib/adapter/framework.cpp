// The engine's side of the seam in coppice/detail/framework.hpp: what comes before a framework's main(), and
// what a property's case does.
#include "coppice/detail/framework.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "base/error.hpp"
#include "base/text.hpp"
#include "coverage/modules.hpp"
#include "protocol/status.hpp"
#include "worker/incident.hpp"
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

constinit Framework* framework = nullptr;

// What this process was asked to do.
struct Invocation {
  Flags flags;
  Words framework_arguments;
  Words module_arguments;            // "--" and what follows it, for the module's own code.
  const Property* hosted = nullptr;  // In a worker and in a replay: the one whose body runs here.
  std::optional<int> replay_status;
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
  if (!framework->divert_assertions()) return;
  serve_if_worker();
  invocation().replay_status =
      reporting_errors([&] { return replay_alone(this_binary(), property.name, invocation().flags); });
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
  framework->report(outcome.exit_status == 0, text,
                    outcome.file.empty() ? property.site : Site{outcome.file.c_str(), outcome.line});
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

int start(int argc, char** argv) {
  if (framework == nullptr) {
    throw Error(
        "this target has the BOOST_TEST option, but none of its sources includes <coppice/boost_test.hpp>; "
        "include it in one");
  }
  read_arguments({argv + 1, argv + argc});
  const Flags& flags = invocation().flags;
  Words& arguments = invocation().framework_arguments;
  // The listing also rejects duplicate names, in better words than a framework would.
  for (const PropertyInfo& property : this_binary().properties)
    framework->case_of(property_named(property.name));

  if (flags.contains("--help")) {
    std::puts(standalone_usage);
    arguments.emplace_back("--help");
    return run_framework(argv[0]);
  }
  if (flags.contains("--list")) {
    arguments = framework->step_aside();
    framework->request_cases();
    run_framework(argv[0]);
    throw Error("main() ended before the test framework started; the module needs an enabled case");
  }
  if (!flags.contains("--property") && !flags.contains("--replay")) return run_framework(argv[0]);

  const Property& property = property_named(chosen_property(this_binary(), flags).name);
  if (std::getenv(worker_variable) == nullptr && !flags.contains("--replay")) {
    arguments.push_back(framework->case_of(property).selector);
    return run_framework(argv[0]);
  }
  invocation().hosted = &property;
  arguments = framework->step_aside();
  arguments.push_back(framework->case_of(property).selector);
  run_framework(argv[0]);
  if (invocation().replay_status) return *invocation().replay_status;
  throw Error(concat("the test framework did not run the case of ", property.name,
                     "; make sure that its fixtures, preconditions and dependencies pass"));
}

}  // namespace

Framework::Framework() { framework = this; }

void run_case(const Property& property) {
  if (invocation().hosted == nullptr) return test_and_report(property);
  // Another property gets here only as a dependency, and is tested in its own workers.
  if (invocation().hosted == &property) host(property);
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

void fail_check(std::string_view message, Site site) {
  record_incident(Incident::Kind::check, message, site);
}

void fail_with_current_exception() { record_exception(); }

}  // namespace coppice::detail

int __wrap_main(int argc, char** argv) {
  return coppice::detail::reporting_errors([&] { return coppice::detail::start(argc, argv); });
}
