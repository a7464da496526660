// Runs a property through the `coppice` program, and holds what came of it.
#pragma once

#include <boost/test/unit_test.hpp>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "support/expect.hpp"

namespace coppice::test {

using Variables = std::map<std::string, std::string>;

inline const std::string planted_input = R"({"numbers":[100,100]})";

struct Outcome : RunResult {
  Json report;

  std::uint64_t count(const char* key) const { return report.at(key).as_uint(); }
  const Json& failure() const { return report.at("failures").items().at(0); }

  const Outcome& says(const Words& parts) const {
    for (const std::string& part : parts)
      BOOST_TEST(contains(output, part), "no \"" << part << "\" in:\n" << output);
    return *this;
  }

  const Outcome& ends_with(int expected, const Words& parts = {}) const {
    BOOST_TEST_REQUIRE(status == expected, "exit status " << status << " after:\n" << output);
    return says(parts);
  }

  // Each is a kind and an input, in any order.
  const Outcome& found(Words expected) const {
    ends_with(1);
    Words failures;
    for (const Json& failure : report.at("failures").items())
      failures.push_back(failure.at("kind").text() + ' ' + failure.at("input").compact());
    std::sort(failures.begin(), failures.end());
    std::sort(expected.begin(), expected.end());
    BOOST_TEST((failures == expected), "found " << Json::array_of(failures).compact() << " in:\n" << output);
    return *this;
  }

  Words functions() const {
    Words names;
    for (const Json& frame : failure().at("stack").items()) names.push_back(frame.at("function").text());
    return names;
  }
};

// With no database, a fixed seed and 2000 executions, unless `flags` say otherwise.
inline Words run_command(const std::string& binary, const std::string& property, Words flags) {
  const auto has = [&](const char* flag) {
    return std::find(flags.begin(), flags.end(), flag) != flags.end();
  };
  if (!has("--db")) flags.insert(flags.end(), {"--db", "none"});
  if (!has("--seed")) flags.insert(flags.end(), {"--seed", "1"});
  if (!has("--runs") && !has("--budget")) flags.insert(flags.end(), {"--runs", "2000"});
  flags.insert(flags.begin(), {runner_path(), "run", binary, "--property", property});
  return flags;
}

// `script` is given to sh, with the command as its arguments.
inline Outcome run_in(const char* binary, const std::string& property, Words flags = {},
                      Variables variables = {}, const std::string& script = R"(exec "$@")") {
  const ScratchDir scratch;
  flags.insert(flags.end(), {"--json", scratch.path("report.json")});
  variables.emplace("SCRATCH_FILE", scratch.path("file"));
  Words command = run_command(binary, property, flags);
  command.insert(command.begin(), {"sh", "-c", script, "sh"});
  Outcome outcome{run(command, {.cwd = scratch.path(), .env = variables}), {}};
  if (scratch.exists("report.json"))
    outcome.report = Json::parse(scratch.read("report.json")).at("properties").items().at(0);
  return outcome;
}

inline Outcome run_property(const std::string& property, const Words& flags = {},
                            const Variables& variables = {}) {
  return run_in(DYING_PROPS, property, flags, variables);
}

struct PlantedBug {
  std::string property;
  std::string kind;
  std::string message;
  bool has_stack = true;
  Words flags{};
};

inline void expect_minimal_on_any_thread(const char* binary, const PlantedBug& bug) {
  for (const Variables& variables : {Variables{}, Variables{{"ON_THREAD", "1"}}}) {
    BOOST_TEST_CONTEXT(bug.property << (variables.empty() ? "" : " on another thread")) {
      const Outcome outcome = run_in(binary, bug.property, bug.flags, variables);
      outcome.found({bug.kind + ' ' + planted_input}).says({bug.message});
      const Words functions = outcome.functions();
      const std::set<std::string> callers(functions.begin(), functions.end());
      BOOST_TEST((!bug.has_stack || callers.contains(bug.property) || callers.contains("recurse")),
                 outcome.output);
      for (const Json& frame : outcome.failure().at("stack").items())
        BOOST_TEST(contains(frame.at("file").text(), "/tests/failures/"), outcome.output);
    }
  }
}

// The checked-in examples of one property, for as long as this lives.
class Examples {
 public:
  explicit Examples(const std::string& property, const std::string& target = "dying_props")
      : folder_(EXAMPLES_ROOT "/" + target + '/' + property) {
    std::filesystem::remove_all(folder_);
  }
  Examples(const Examples&) = delete;
  ~Examples() { std::filesystem::remove_all(folder_); }

  std::string add(const std::string& name, std::string_view text) const {
    std::string path = folder_ + '/' + name + ".json";
    write_file(path, text);
    return path;
  }

 private:
  std::string folder_;
};

}  // namespace coppice::test
