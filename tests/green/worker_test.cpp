// A worker sets up alone, ends in order, and hides nothing that happens in it.
#include <algorithm>

#include <cstring>
#include "gate.hpp"

using namespace coppice::test;

BOOST_FIXTURE_TEST_SUITE(worker, Gate)

BOOST_AUTO_TEST_CASE(one_lives_at_a_time_and_each_ends_in_order) {
  edit("exclusive");
  add_example("small/a", R"({"input": {"n": 1}})");
  expect(gate("small"), 0);
  BOOST_TEST(dir.read("life") == "made\ntorn down\ndestroyed\n");
  edit("bug");
  expect(gate("small"), 1, {"shrunk"});
  BOOST_TEST(failed_on() == R"(check {"n":100})");
  const std::string life = dir.read("life");
  const std::vector<std::string_view> events = coppice::detail::lines_of(life);
  BOOST_TEST(std::ranges::count(events, "made") > 2);
  BOOST_TEST(std::ranges::count(events, "destroyed") == std::ranges::count(events, "made"));
}

BOOST_AUTO_TEST_CASE(a_bad_teardown_is_an_error_and_loses_no_finding) {
  for (const auto& [fault, message] : {std::pair{"teardown_crashes", "SIGABRT"},
                                       {"teardown_fails", "COPPICE_CHECK"},
                                       {"teardown_hangs", "still running"}}) {
    const Words flags{"--input-timeout", "1s", "--db", "none"};
    edit(fault);
    expect(gate("small", "100", flags), 2, {"teardown", message});
    edit("bug");
    expect(gate("small", "3000", flags), 1, {"teardown", message});
    BOOST_TEST(failed_on() == R"(check {"n":100})");
    edit("bug");
    edit(fault);
  }
}

// Whichever compiler wrote the file, one of its 32-bit words counts the body's runs. A few more log operands.
BOOST_AUTO_TEST_CASE(it_writes_its_line_counts) {
  expect(coppice({"run", COUNTED_PROPS, "--runs", "77777", "--db", "none"},
                 {.env = {{"GCOV_PREFIX", elsewhere.path()}}}),
         0);
  const std::string bytes =
      read_file(text_after(run_ok({"find", elsewhere.path(), "-name", "counted_props.cpp.gcda"}), ""));
  std::vector<std::uint32_t> words(bytes.size() / sizeof(std::uint32_t));
  std::memcpy(words.data(), bytes.data(), words.size() * sizeof(std::uint32_t));
  BOOST_TEST(std::ranges::any_of(words, [](std::uint32_t word) { return word >= 77777 && word < 79000; }));
}

BOOST_AUTO_TEST_CASE(a_skip_is_no_pass_and_hides_no_failure) {
  expect(gate("skips"), 77, {"was skipped", "not today"});
  BOOST_TEST(said().at("status").text() == "skipped");
  edit("bug");
  add_example("skips/a", R"({"input": {"n": 1}})");
  add_example("skips/b", R"({"input": {"n": 1000}})");
  expect(gate("skips"), 1);
  edit("no_hardware");
  expect(gate("small"), 77, {"needs a tape drive"});
}

BOOST_AUTO_TEST_CASE(a_check_fails_in_a_forked_child_too) {
  expect(gate("forks", "50"), 0);
  edit("bug");
  expect(gate("forks"), 1);
  BOOST_TEST(failed_on() == R"(check {"n":100})");
}

BOOST_AUTO_TEST_CASE(an_input_that_leaks_a_descriptor_is_named) {
  edit("bug");
  expect(gate("opens"), 1, {"leaves 1 file descriptor open, such as /dev/null"});
  BOOST_TEST(failed_on() == R"(leak {"n":100})");
  expect(coppice({"replay"}), 1);
}

BOOST_AUTO_TEST_CASE(descriptors_that_run_out_are_a_leak_unless_an_assumption_lost_them) {
  const auto with_few = [&](const char* property) {
    return run({"sh", "-c", R"(ulimit -n 300; exec "$@")", "sh", runner_path(), "run", PROPS, "--property",
                property, "--runs", "5000", "--seed", "1", "--json", report()},
               {.cwd = dir.path()});
  };
  expect(with_few("hoards"), 1);
  BOOST_TEST(failure().at("kind").text() == "leak");
  expect(with_few("pools"), 0);
  edit("assumes");
  expect(with_few("opens"), 0, {"5,000 new"});
}

BOOST_AUTO_TEST_SUITE_END()
