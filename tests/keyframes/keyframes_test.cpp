// Key-frames in every place, traces that lead a search, and targets that it climbs.
#include <dlfcn.h>

#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "base/json.hpp"
#include "coverage/signals.hpp"
#include "support/support.hpp"

using namespace coppice::test;
using coppice::detail::Json;
using Words = std::vector<std::string>;

namespace {

const Words names_in_c{"C: inline", "C: never", "C: plain"};
const Words names_in_cpp{"\"quotes\" 'and' \\",
                         "100% %0 %% $0 {a|b} ; # /* é\t",
                         "algorithm",
                         "collected",
                         "constexpr",
                         "explicit bool",
                         "inline",
                         "lambda",
                         "layer: joined",
                         "never",
                         "spare",
                         "template",
                         "temporary"};
const Words story_forms{"in_steps", "without_more", "in_a_vector", "in_operations", "in_one_name"};
const std::string safety = "keeps_committed_entries";

Words joined(Words words, const Words& more) {
  words.insert(words.end(), more.begin(), more.end());
  return words;
}

std::string fixture(const std::string& name) { return source_dir() + "/tests/keyframes/fixtures/" + name; }

Words installed_compilers() {
  Words found;
  for (const std::string compiler : {"gcc", "clang"}) {
    if (run({"sh", "-c", "command -v " + compiler}).status == 0) {
      found.push_back(compiler);
    } else {
      BOOST_TEST_MESSAGE("skipped: " << compiler << " is not installed");
    }
  }
  BOOST_TEST_REQUIRE(!found.empty());
  return found;
}

struct Fixture {
  // Returns the path of what it made.
  std::string compile(const std::string& compiler, const std::string& source, const Words& flags) {
    const std::string output = scratch.path(std::to_string(++outputs));
    run_ok(
        joined({compiler, source.ends_with(".c") ? "-std=c99" : "-std=c++14", "-Wall", "-Wextra",
                "-Wpedantic", "-Werror", "-I" + source_dir() + "/lib/include", fixture(source), "-o", output},
               flags));
    return output;
  }

  // The report of one search.
  Json search(const std::string& binary, const std::string& property, int runs, int seed,
              const Words& flags = {"--no-shrink"}) const {
    const std::string report = scratch.path("report.json");
    const RunResult result =
        run(joined({runner_path(), "run", BINARIES "/" + binary, "--property", property, "--runs",
                    std::to_string(runs), "--seed", std::to_string(seed), "--db", "none", "--json", report},
                   flags),
            options);
    BOOST_TEST_REQUIRE(result.status <= 1, result.output);
    return Json::parse(read_file(report)).at("properties").items().at(0);
  }

  // On how many of the first seeds a search, and no replay, finds a failure.
  int finds(const std::string& binary, const std::string& property, int runs, int seeds,
            const Words& flags = {}) const {
    int count = 0;
    for (int seed = 1; seed <= seeds; ++seed) {
      const Json report = search(binary, property, runs, seed, joined({"--no-shrink"}, flags));
      count += report.at("status").text() == "failed" && report.at("executions").as_uint() > 0 ? 1 : 0;
    }
    return count;
  }

  bool replay_fails(const std::string& binary, const std::string& property,
                    const std::string& example) const {
    const RunResult result =
        run({BINARIES "/" + binary, "--property", property, "--replay", example}, options);
    BOOST_TEST_REQUIRE(result.status <= 1, result.output);
    return result.status == 1;
  }

  ScratchDir scratch;
  RunOptions options;
  int outputs = 0;
};

const Json& failing_input(const Json& report) { return report.at("failures").items().at(0).at("input"); }

std::string shipped(const std::string& example) {
  return source_dir() + "/examples/replicated_log/regressions/log_props/" + example + ".json";
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(macro, Fixture)

BOOST_AUTO_TEST_CASE(production_code_is_the_same_and_draws_no_warning) {
  for (const std::string& compiler : installed_compilers()) {
    for (const std::string source : {"places.c", "places.cpp"}) {
      for (const Words& flags : {Words{"-c", "-O0", "-DNO_LAMBDA_IN_PREDICATE"}, Words{"-c", "-O2"}}) {
        const std::string with = compile(compiler, source, flags);
        const std::string without =
            compile(compiler, source, joined(flags, {"-w", "-include", fixture("without_keyframes.hpp")}));
        BOOST_TEST((read_file(with) == read_file(without)), compiler << ' ' << flags[1] << ' ' << source);
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(names_survive_garbage_collection_and_link_time_optimisation) {
  for (const std::string& compiler : installed_compilers()) {
    for (const auto& [source, names] : {std::pair{"places.c", names_in_c}, {"places.cpp", names_in_cpp}}) {
      const std::string path = compile(compiler, source,
                                       {"-DCOPPICE_PROPERTY_TEST", "-w", "-O1", "-flto", "-shared", "-fPIC",
                                        "-ffunction-sections", "-Wl,--gc-sections,-z,lazy"});
      void* library = dlopen(path.c_str(), RTLD_LAZY);
      BOOST_TEST_REQUIRE(library != nullptr, dlerror());
      BOOST_TEST(coppice::detail::declared_keyframes() == names, boost::test_tools::per_element());
      dlclose(library);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_shared_twin_reports_from_other_threads) {
  const Json report = search("steering_props", "on_threads", 200, 1);
  const Json& counts = report.at("keyframes");
  for (const std::string& name : names_in_cpp) {
    const bool was_true = counts.find(name) != nullptr && counts.at(name).as_uint() > 0;
    BOOST_TEST(was_true == (name != "never" && name != "collected"), name);
  }
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(twelve_steps, Fixture)

BOOST_AUTO_TEST_CASE(the_trace_alone_leads_to_the_end) {
  for (const std::string& form : story_forms) BOOST_TEST(finds("story_props", form, 30'000, 2) == 2, form);
}

BOOST_AUTO_TEST_CASE(the_trace_outlives_the_recorded_input) {
  const Json input = failing_input(search("story_props", "in_steps", 30'000, 1));
  const std::string recorded = scratch.write("recorded.json", Json::object({{"input", input}}).compact());
  BOOST_TEST(replay_fails("story_props", "in_steps", recorded));
  for (const char* edition : {"1", "2"}) {
    options.env["STORY_EDITION"] = edition;
    BOOST_TEST(!replay_fails("story_props", "in_steps", recorded));
    BOOST_TEST(finds("story_props", "in_steps", 30'000, 2) == 2);
  }
}

BOOST_AUTO_TEST_CASE(without_keyframes_the_end_is_out_of_reach) {
  BOOST_TEST(finds("story_plain", "in_steps", 100'000, 1) == 0);
  BOOST_TEST(finds("story_plain", "in_a_vector", 100'000, 1) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(replicated_log, Fixture)

BOOST_AUTO_TEST_CASE(both_bugs_are_found_and_shrink_to_short_stories) {
  const auto events = [&](const std::string& property) {
    return failing_input(search("log_buggy", property, 500'000, 1, {}))
        .at("network")
        .at("event")
        .items()
        .size();
  };
  BOOST_TEST(events(safety) <= 14U);
  BOOST_TEST(events("converges") <= 4U);
}

BOOST_AUTO_TEST_CASE(the_shipped_examples_catch_the_bugs) {
  BOOST_TEST(replay_fails("log_buggy", safety, shipped(safety + "/early_commit")));
  BOOST_TEST(replay_fails("log_buggy", "converges", shipped("converges/endless_election")));
}

BOOST_AUTO_TEST_CASE(the_fixed_code_passes_and_reaches_its_traces) {
  for (const std::string& property : {safety, std::string("converges")}) {
    const Json report = search("log_fixed", property, 5000, 1);
    BOOST_TEST(report.at("status").text() == "passed");
    BOOST_TEST(report.at("traces").items().at(0).at("reached").as_bool());
  }
}

// tests/bench/keyframes measures the odds. These bounds leave room for a change of seeds.
BOOST_AUTO_TEST_CASE(after_a_change_of_timeouts_the_trace_finds_what_the_input_misses) {
  BOOST_TEST(!replay_fails("log_retimed", safety, shipped(safety + "/early_commit")));
  BOOST_TEST(finds("log_retimed", safety, 10'000, 5) >= 4);
  BOOST_TEST(finds("log_plain", safety, 10'000, 5) <= 2);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(steering, Fixture)

BOOST_AUTO_TEST_CASE(a_target_finds_the_worst_case_of_quicksort) {
  BOOST_TEST(finds("steering_props", "quicksort_is_quick", 60'000, 3) >= 2);
  BOOST_TEST(finds("steering_props", "quicksort_is_quick", 60'000, 1, {"--without", "targets"}) == 0);
}

BOOST_AUTO_TEST_CASE(inputs_near_an_example_are_tried) {
  BOOST_TEST(finds("steering_props", "needle", 100'000, 2) == 2);
  BOOST_TEST(finds("steering_props", "needle_alone", 100'000, 1) == 0);
}

BOOST_AUTO_TEST_SUITE_END()
