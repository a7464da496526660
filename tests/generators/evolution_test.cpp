// Failures are found and promoted by the runner, and then replayed against edited code.
#include <boost/test/unit_test.hpp>
#include <filesystem>

#include "support/expect.hpp"

namespace {

using namespace coppice::test;

class Project {
 public:
  Project() { std::filesystem::remove_all(EVOLVING_EXAMPLES); }

  RunResult search(const std::string& property) const {
    return coppice({"run", EVOLVING_PROPS, "--property", property, "--runs", "20000", "--seed", "1"});
  }

  // The text of the example.
  std::string promote(const std::string& property) const {
    const RunResult found = search(property);
    BOOST_REQUIRE_MESSAGE(found.status == 1, found.output);
    const RunResult promoted =
        coppice({"promote", "--all", "--name", "bug", "--examples", EVOLVING_EXAMPLES});
    BOOST_REQUIRE_MESSAGE(promoted.status == 0, promoted.output);
    return read_file(example_path(property));
  }

  RunResult replay(const std::string& property, const std::string& example) const {
    write_file(example_path(property), example);
    return coppice({"run", EVOLVING_PROPS, "--property", property, "--budget", "0", "--db", "none"});
  }

 private:
  static std::string example_path(const std::string& property) {
    return EVOLVING_EXAMPLES "/evolving_props/" + property + "/bug.json";
  }

  RunResult coppice(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), runner_path());
    return run(arguments, {.cwd = scratch_.path(), .env = {{"COPPICE_DB", scratch_.path("corpus.db")}}});
  }

  ScratchDir scratch_;
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(evolution, Project)

BOOST_AUTO_TEST_CASE(an_example_keeps_its_meaning_through_edits_to_its_generator_and_type) {
  const std::string example = promote("request");
  expect(replay("request", example), 1, {"received blue get 14 90"});
  expect(replay("request_edited", example), 1,
         {"received blue get 14 90", "retries 3", "Request::retries is not in the stored value"});
}

BOOST_AUTO_TEST_CASE(an_opaque_value_is_stored_as_its_tree) {
  const std::string example = promote("money");
  BOOST_TEST(contains(example, R"({"$tree": 7, "$printed": "700 cents"})"), example);
  expect(replay("money", example), 1, {"700 < 700"});
  expect(replay("money_edited", example), 2, {"it was printed as 700 cents and is now printed as 70 cents"});
  expect(replay("money_derived", example), 1, {"700 < 700"});
}

BOOST_AUTO_TEST_CASE(a_misfit_or_a_rejected_example_is_an_error) {
  expect(replay("assuming", R"({"input": {"number": 4}})"), 2, {"bug.json", "rejected by", "number != 4"});
  expect(replay("assuming", R"({"input": {"numbr": 5}})"), 2, {"bug.json", "input: unknown key \"numbr\""});
  expect(replay("files", R"({"input": {"steps": {"$calls": ["open"]}}})"), 2,
         {"input.steps.$calls[0]: expected a call"});
}

BOOST_AUTO_TEST_CASE(a_simulation_failure_survives_a_new_label) {
  const std::string example = promote("network");
  BOOST_TEST(contains(example, R"({"drop": [true, true], "size": [3, 3]})"), example);
  expect(replay("network_edited", example), 1, {"6 != 6"});
}

BOOST_AUTO_TEST_CASE(a_stored_draw_is_replaced_if_its_generator_excludes_it) {
  expect(replay("network", R"({"input": {"source": {"drop": [true], "size": [6]}}})"), 0,
         {"diverged", "size[0] is outside its generator's range"});
}

BOOST_AUTO_TEST_CASE(draws_that_run_out_are_the_simplest) {
  expect(replay("network", R"({"input": {"source": {"drop": [true, true, true, true], "size": [3]}}})"), 1,
         {"6 != 6"});
  expect(replay("network", R"({"input": {"source": {"drop": [true, true, true], "size": [3]}}})"), 0, {});
}

BOOST_AUTO_TEST_CASE(a_machine_failure_survives_new_and_reordered_rules) {
  const std::string example = promote("files");
  BOOST_TEST(contains(example, R"({"open": {"name": "a"}})"), example);
  expect(replay("files_edited", example), 1,
         {"1.  file1 = open(name: \"a\")", ", size: 51)", "6.  close(file: file"});
}

BOOST_AUTO_TEST_CASE(a_stored_call_that_cannot_run_is_reported) {
  expect(
      replay(
          "files",
          R"({"input": {"steps": {"$calls": [{"close": {"file": "file1"}}, {"sync": {}}, {"open": {"mode": 1}},
                                                            {"close": {"file": "file9"}}]}}})"),
      2,
      {"call 1, of \"close\", was skipped, since its precondition does not hold", "no rule has that name",
       "\"mode\" that its rule does not take", "no argument \"name\"", "was given file1"});
}

BOOST_AUTO_TEST_CASE(a_crash_keeps_the_program) {
  expect(search("crashing_machine"), 1, {"crash", "3.  push()\n", "4.  peek(at: 2)\n"});
}

BOOST_AUTO_TEST_CASE(shrinking_repairs_references) {
  expect(search("broken_invariant"), 1,
         {"n1 is added", "1.  n2 = sum(a: n1, b: n1)", "2.  n3 = sum(a: n2, b: n2)", "4 < 4"});
}

BOOST_AUTO_TEST_CASE(a_machine_that_can_do_nothing_does_not_pass) {
  expect(search("stuck_machine"), 2, {"a rule of the machine can run"});
}

BOOST_AUTO_TEST_CASE(a_failed_check_prints_what_it_can) {
  expect(search("operands"), 1, {"{?} == [1, 2]", "= 5 cents"});
}

BOOST_AUTO_TEST_SUITE_END()
