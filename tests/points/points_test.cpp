#include <boost/test/unit_test.hpp>
#include <cstdlib>
#include <set>

#include "coverage/hits.hpp"
#include "search/observation.hpp"
#include "session/session.hpp"
#include "support/expect.hpp"

using namespace coppice::detail;
using namespace coppice::test;

namespace {

RunResult search_plugin(const std::string& property, const std::string& plugin, const Words& flags = {}) {
  return run(Words{runner_path(), "run", PLUGIN_PROPS, "--property", property, "--runs", "10000", "--seed",
                   "1", "--db", "none"} +
                 flags,
             {.env = {{"OPEN", plugin}}});
}

// Workers inherit CALLS.
struct Calls {
  using Slots = std::set<std::uint32_t>;

  Slots slots_of(const char* calls) {
    session.emplace(binary, binary.property("calls"), SessionOptions(), silent, symbols);
    return slots_in_another_worker(calls);
  }

  Slots slots_in_another_worker(const char* calls) {
    setenv("CALLS", calls, 1);
    SearchPlan plan;
    plan.runs = 1;
    Slots slots;
    for (const auto& entry : session->search(plan).corpus) {
      for (const std::uint32_t feature : entry.features) {
        if (compiler_slots.holds(feature / levels)) slots.insert(feature / levels);
      }
    }
    session->end();
    marks = session->reach().marks();
    return slots;
  }

  std::size_t marks_in(std::string_view plugin) const {
    for (const auto& [module, addresses] : marks) {
      if (contains(module, plugin)) return addresses.size();
    }
    return 0;
  }

  TestBinary binary = TestBinary::load(PLUGIN_PROPS);
  Observer silent;
  Symbols symbols;
  std::optional<Session> session;
  ReachedCode marks;
};

}  // namespace

BOOST_AUTO_TEST_CASE(a_library_that_is_opened_guides_the_search) {
  expect(search_plugin("kept_open", "plain"), 1, {"k#9Q~", "breakpoints for libplain_plugin.so"});
  expect(search_plugin("plain_reopened", "left"), 1, {"k#9Q~", "breakpoints for libplain_plugin.so"});
  const RunResult instrumented = search_plugin("kept_open", "left");
  expect(instrumented, 1, {"k#9Q~"});
  BOOST_TEST(!contains(instrumented.output, "breakpoints"));
  expect(search_plugin("kept_open", "plain", {"--coverage", "pc-guard"}), 0,
         {"libplain_plugin.so gives no coverage"});
}

BOOST_FIXTURE_TEST_CASE(points_far_apart_or_in_turn_at_one_address_are_told_apart, Calls) {
  const Slots near = slots_of("0000");
  const std::size_t points_of_one = marks_in("left");
  BOOST_TEST(points_of_one > 0U);
  BOOST_TEST((slots_of("0000") == near));

  BOOST_TEST(slots_of("0001").size() > near.size());
  BOOST_TEST(marks_in("left") == 2 * points_of_one);

  BOOST_TEST(slots_of("0010").size() > near.size());
  BOOST_TEST(marks_in("left") == points_of_one);
  BOOST_TEST(marks_in("right") == points_of_one);
}

BOOST_FIXTURE_TEST_CASE(workers_agree_on_slots_whichever_library_they_open_first, Calls) {
  const Slots left = slots_of("00");
  BOOST_TEST((slots_in_another_worker("00") == left));
  BOOST_TEST((slots_in_another_worker("10") != left));
}
