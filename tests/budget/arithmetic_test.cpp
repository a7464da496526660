// The formula, and the ledger under a simulated clock.
#include <algorithm>
#include <boost/test/unit_test.hpp>
#include <map>

#include "runner/execute/recorded_traces.hpp"
#include "runner/plan/formula.hpp"
#include "runner/plan/ledger.hpp"
#include "support/check_error.hpp"

namespace {

using namespace coppice::detail;
using boost::test_tools::tolerance;

constexpr Seconds hour{3600};

struct Simulated {
  Demand demand;
  Seconds stops_after = hour;  // As at a failure.
};

struct Outcome {
  std::vector<double> searched;
  double end = 0;
};

// Starts each property in the first free slot, as CTest does. The ledger goes through its file at each step.
Outcome simulate(double total, const std::vector<Simulated>& properties, std::size_t jobs,
                 double overhead = 0.05) {
  std::vector<Demand> demands;
  for (const Simulated& property : properties) demands.push_back(property.demand);
  Ledger ledger(Seconds(total), demands);
  std::multimap<double, std::string> running;  // By when each ends.
  Outcome outcome;
  const auto finish_next = [&] {
    outcome.end = running.begin()->first;
    ledger.finish(running.begin()->second, Seconds(outcome.end), Seconds(overhead));
    running.erase(running.begin());
  };
  for (const auto& [demand, stops_after] : properties) {
    if (running.size() == jobs) finish_next();
    ledger = Ledger::from_bytes(ledger.to_bytes());
    const double now = outcome.end + overhead / 2 + demand.replay.count();
    const Seconds share = ledger.claim(demand, Seconds(now), std::min(jobs, properties.size()));
    const Seconds wanted = demand.can_grow && demand.weight > 1 ? hour : demand.need;
    outcome.searched.push_back(std::min({share, wanted, stops_after}).count());
    running.emplace(now + outcome.searched.back() + overhead / 2, demand.name);
  }
  BOOST_TEST(!ledger.is_finished());
  while (!running.empty()) finish_next();
  BOOST_TEST(ledger.is_finished());
  return outcome;
}

std::vector<Simulated> needing(const std::vector<double>& needs) {
  std::vector<Simulated> properties;
  for (const double need : needs) properties.push_back({{std::to_string(properties.size()), Seconds(need)}});
  return properties;
}

std::vector<Simulated> insatiable(std::size_t count) { return needing(std::vector(count, hour.count())); }

TraceCost cost(double seconds, std::uint64_t executions, bool reached = true) {
  return {{}, seconds, executions, reached};
}

}  // namespace

BOOST_AUTO_TEST_SUITE(ledger)

BOOST_AUTO_TEST_CASE(the_total_is_used_and_not_exceeded) {
  for (const std::size_t count : {1, 4, 5, 20}) {
    for (const std::size_t jobs : {1, 2, 8}) {
      BOOST_TEST_CONTEXT(count << " properties, " << jobs << " jobs") {
        const Outcome outcome = simulate(10, insatiable(count), jobs);
        BOOST_TEST(outcome.end <= 10.05);
        BOOST_TEST(outcome.end >= 9.5);
        BOOST_TEST(*std::min_element(outcome.searched.begin(), outcome.searched.end()) >=
                   0.7 * 10 / static_cast<double>(count));
      }
    }
  }
}

BOOST_AUTO_TEST_CASE(jobs_multiply_the_time_to_search) {
  for (const double searched : simulate(10, insatiable(20), 2).searched)
    BOOST_TEST(searched == 0.95, tolerance(0.1));
}

BOOST_AUTO_TEST_CASE(shares_follow_need_and_change) {
  const Outcome by_need = simulate(10, needing({10, 40}), 1);
  BOOST_TEST(by_need.searched[1] > 2.5 * by_need.searched[0]);
  std::vector<Simulated> properties = insatiable(2);
  properties[0].demand.weight = 4;
  const Outcome by_change = simulate(10, properties, 1);
  BOOST_TEST(by_change.searched[0] > 2.5 * by_change.searched[1]);
}

BOOST_AUTO_TEST_CASE(properties_that_run_a_change_divide_what_the_others_do_not_need) {
  std::vector<Simulated> properties = needing({1, 1, 1, 1});
  for (const std::size_t changed : {0, 2}) {
    properties[changed].demand.can_grow = true;
    properties[changed].demand.weight = 4;
  }
  const Outcome outcome = simulate(20, properties, 1);
  BOOST_TEST(outcome.searched == (std::vector{8.9, 1.0, 8.9, 1.0}), tolerance(0.02)
                                                                        << boost::test_tools::per_element());
  BOOST_TEST(simulate(20, properties, 2).end <= 20.05);
}

BOOST_AUTO_TEST_CASE(one_that_still_gains_may_have_what_the_others_do_not_need) {
  const Demand gaining{"gaining", Seconds(1), 4, {}, true};
  const auto surplus_beside = [&](double need) {
    Ledger ledger(Seconds(20), {gaining, {"later", Seconds(need), 4, {}, true}});
    const Seconds share = ledger.claim(gaining, Seconds(0), 1);
    return ledger.claim_surplus(gaining.name, share).count();
  };
  BOOST_TEST(surplus_beside(1) == 4.5, tolerance(0.02));
  BOOST_TEST(surplus_beside(30) == 0);
}

BOOST_AUTO_TEST_CASE(a_small_need_is_met_beside_a_vast_one) {
  const Outcome outcome = simulate(10, needing({0.5, 3600, 0.5}), 1);
  BOOST_TEST(outcome.searched == (std::vector{0.5, 8.85, 0.5}), tolerance(0.06)
                                                                    << boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(an_ample_total_lowers_nothing) {
  const std::vector<double> needs{1, 30, 2, 0, 8};
  BOOST_TEST(simulate(42, needing(needs), 1).searched == needs);
}

BOOST_AUTO_TEST_CASE(time_that_one_leaves_goes_to_the_rest) {
  std::vector<Simulated> properties = insatiable(3);
  properties[0].stops_after = Seconds(0.1);
  const Outcome outcome = simulate(9, properties, 1);
  BOOST_TEST(outcome.searched[1] == 4.4, tolerance(0.02));
  BOOST_TEST(outcome.searched[2] == 4.4, tolerance(0.02));
}

BOOST_AUTO_TEST_CASE(slow_starts_and_replays_are_provided_for) {
  std::vector<Simulated> properties = insatiable(10);
  properties.back().demand.replay = Seconds(4);
  const Outcome outcome = simulate(10, properties, 1, 0.3);
  BOOST_TEST(outcome.end <= 10.05);
  BOOST_TEST(outcome.searched.back() > 0.2);
}

BOOST_AUTO_TEST_CASE(everyone_gets_some_even_when_nothing_is_left) {
  for (const double searched : simulate(0.1, insatiable(20), 1).searched)
    BOOST_TEST(searched >= least_search_time.count());
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_SUITE(formula)

BOOST_AUTO_TEST_CASE(a_floor_or_cap_that_is_given_moves_the_default_one) {
  const auto bounds = [](std::vector<Json::Member> settings) {
    TestBinary binary;
    binary.settings = Settings(Json::object(std::move(settings)));
    const Budget budget = read_budget({}, binary);
    return std::vector{budget.floor.count(), budget.cap.count()};
  };
  BOOST_TEST(bounds({{"min_budget", "5m"}}) == std::vector({300.0, 300.0}));
  BOOST_TEST(bounds({{"max_budget", "500ms"}}) == std::vector({0.5, 0.5}));
  CHECK_ERROR(bounds({{"min_budget", "5m"}, {"max_budget", "1m"}}), "is more than MAX_BUDGET");
}

BOOST_AUTO_TEST_CASE(the_warm_search_stays_between_floor_and_cap) {
  Budget budget;
  budget.floor = Seconds(1);
  budget.cap = Seconds(60);
  BOOST_TEST(warm_budget(budget, Seconds(0.01), Seconds(0.01)).count() == 1);
  BOOST_TEST(warm_budget(budget, Seconds(3), Seconds(2)).count() == 3);
  BOOST_TEST(warm_budget(budget, Seconds(100), Seconds(10)).count() == 50);
  BOOST_TEST(warm_budget(budget, Seconds(100), Seconds(39)).count() == 30);
  BOOST_TEST(expected_budget(budget, {}).count() == 1);
  BOOST_TEST(expected_budget(budget, {cost(1, 1), cost(3, 1)}).count() == 6);
}

BOOST_AUTO_TEST_CASE(a_change_gets_more_time_the_larger_it_is_and_the_fewer_inputs_reach_it) {
  Budget budget;
  budget.cap = Seconds(60);
  const auto seconds_at = [&](double rate, std::size_t lines = 1) {
    Seconds searched(1);
    const auto needed = [&] {
      return time_for_change(budget, lines, static_cast<std::uint64_t>(rate * searched.count()), searched);
    };
    for (int rounds = 0; searched < needed(); searched += next_round_time(searched, needed()))
      BOOST_TEST_REQUIRE(++rounds < 12);
    return searched.count();
  };
  BOOST_TEST(seconds_at(1e6) == 1);
  BOOST_TEST((seconds_at(1e4) > 3 && seconds_at(1e4) < 5));
  BOOST_TEST((seconds_at(50) >= 20 && seconds_at(50) < 30));
  BOOST_TEST(seconds_at(10) >= 60);
  BOOST_TEST((seconds_at(1e4, 1000) > 10 && seconds_at(1e4, 1000) < 15));
}

BOOST_AUTO_TEST_CASE(only_a_large_rise_is_called_out) {
  const std::vector<TraceCost> earlier{cost(0.1, 1000), cost(0.2, 2000), cost(0.3, 3000)};
  BOOST_TEST(!is_much_dearer(cost(1, 10000), earlier));
  BOOST_TEST(is_much_dearer(cost(1, 30000), earlier));
  BOOST_TEST(is_much_dearer(cost(5, 2000), earlier));
  BOOST_TEST(!is_much_dearer(cost(0.01, 200), {cost(0.0001, 2)}));
  BOOST_TEST(!is_much_dearer(cost(30, 900000, false), {cost(1, 1000, false)}));
  BOOST_TEST(!is_much_dearer(cost(30, 900000), {}));
}

BOOST_AUTO_TEST_CASE(a_search_goes_on_while_it_discovers) {
  SearchResult search;
  search.elapsed = Seconds(10);
  search.discoveries = {{Seconds(1), 1000}, {Seconds(9), 1010}};
  BOOST_TEST(!is_discovering(search));
  search.discoveries.push_back({Seconds(10), 1011});
  BOOST_TEST(is_discovering(search));
}

BOOST_AUTO_TEST_CASE(a_cut_keeps_the_longest_part_that_is_reached) {
  BOOST_TEST(frames_still_reached({"a", "b", "c", "d"}, {"d", "a", "c", "c", "d"}) == (Trace{"a", "c", "d"}));
  BOOST_TEST(frames_still_reached({"a", "a"}, {"a"}) == Trace{"a"});
  BOOST_TEST(frames_still_reached({"a"}, {"b"}).empty());
}

BOOST_AUTO_TEST_SUITE_END()
