// `coppice fuzz`: how it shares out time, stops, resumes and shards.
#include <csignal>
#include <functional>
#include <set>

#include "corpus/store.hpp"
#include "project.hpp"
#include "runner/campaign/schedule.hpp"
#include "session/process.hpp"

using namespace coppice::test;
using coppice::detail::describe_wait_status;
using coppice::detail::Grant;
using coppice::detail::Process;
using coppice::detail::Schedule;
using coppice::detail::Seconds;
using coppice::detail::Store;

namespace {

// Runs a schedule against a pretend clock, and returns each property's time summed over cores.
std::vector<double> simulate(std::size_t properties, unsigned cores, Seconds budget,
                             std::size_t progressing) {
  Schedule schedule(properties, cores, true);
  std::vector<double> spent(properties);
  std::multimap<Seconds, Grant> running;
  for (Seconds now{};;) {
    while (const std::optional<Grant> grant = schedule.next(budget - now))
      running.emplace(now + grant->length, *grant);
    if (running.empty()) return spent;
    unsigned busy = 0;
    for (const auto& [end, grant] : running) busy += grant.jobs;
    BOOST_TEST_REQUIRE(busy <= cores);
    const auto ended = running.extract(running.begin());
    const Grant& grant = ended.mapped();
    now = ended.key();
    spent[grant.property] += grant.jobs * grant.length.count();
    schedule.finish(grant, {grant.length, grant.length,
                            grant.property == progressing ? std::optional(grant.length) : std::nullopt});
  }
}

struct Campaigning : BuiltProject {
  Campaigning() { list_binaries({"campaign_props"}); }

  RunResult fuzz(const Words& flags) const {
    return coppice(Words{"fuzz", "--seed", "1", "--json", report()} + flags);
  }

  Process start(const Words& flags) const {
    return Process({Words{runner_path(), "fuzz", "--seed", "1", "--db", database} + flags, {}, dir.path()});
  }

  static void await(Process& campaign, const std::function<bool()>& condition) {
    for (int tries = 0; !condition(); ++tries) {
      BOOST_TEST_REQUIRE((!campaign.ended() && tries < 5000), campaign.output());
      usleep(20'000);
    }
  }

  static bool has_both_bugs(Process& campaign) {
    return contains(campaign.output(), "\"number\": 4242") &&
           contains(campaign.output(), "\"number\": 777777");
  }

  std::vector<Json> reports() const { return Json::parse(read_file(report())).at("properties").items(); }

  std::string database = elsewhere.path("corpus.db");
};

}  // namespace

BOOST_AUTO_TEST_SUITE(schedule)

BOOST_AUTO_TEST_CASE(time_moves_to_progress_and_no_property_starves) {
  for (const auto& [properties, cores] : {std::pair{2U, 1U}, {3U, 2U}, {10U, 2U}, {5U, 64U}, {200U, 8U}}) {
    const Seconds budget(8 * 3600);
    const std::vector<double> spent = simulate(properties, cores, budget, 1);
    double total = 0;
    for (std::size_t i = 0; i < properties; ++i) {
      total += spent[i];
      if (i == 1) continue;
      BOOST_TEST(spent[1] > 3 * spent[i]);
      BOOST_TEST(spent[1] < 20 * spent[i]);
    }
    BOOST_TEST(total == cores * budget.count(), boost::test_tools::tolerance(0.01));
  }
}

BOOST_AUTO_TEST_CASE(every_property_has_a_turn_however_short_the_budget) {
  for (const double seconds : simulate(50, 2, Seconds(0.1), 0)) BOOST_TEST(seconds > 0);
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_FIXTURE_TEST_SUITE(campaigns, Campaigning)

BOOST_AUTO_TEST_CASE(an_error_replaces_the_last_report) {
  expect(fuzz({"--runs", "1", "--property", "flat"}), 0);
  expect(fuzz({"--runs", "1", "--property", "flatt"}), 2);
  BOOST_TEST(reports().empty());
}

BOOST_AUTO_TEST_CASE(every_property_is_searched_and_each_bug_is_reported_once) {
  const RunResult result = fuzz({"--runs", "5000", "--jobs", "2"});
  expect(result, 1, {"3 properties on 2 cores", "campaign_props.flat", "Finished after", "2 failures"});
  BOOST_TEST(!contains(result.output, "\033"));
  for (const Json& property : reports()) BOOST_TEST(property.at("executions").as_int() == 5000);
  BOOST_TEST(reports().size() == 3U);
  BOOST_TEST(listed().size() == 2U);
  expect(run({"sh", "-c", text_after(result.output, "Replay: ")}, {.cwd = dir.path()}), 1);
}

BOOST_AUTO_TEST_CASE(a_broken_target_stops_no_other) {
  list_binaries({"unbuilt", "sealed_harness", "campaign_props"});
  expect(
      coppice({"fuzz", dir.path("build"), "--runs", "5000", "--seed", "1"}, {.env = {{"MODE", "oversize"}}}),
      2, {"unbuilt does not exist", "sealed_harness.harness: ", "2 failures"});
}

BOOST_AUTO_TEST_CASE(mistakes_are_named) {
  expect(fuzz({elsewhere.path()}), 2, {"no property is built"});
  expect(fuzz({"--property", "nothing"}), 2, {"\"nothing\""});
  expect(fuzz({"--from", "missing.db"}), 2, {"--from", "missing.db"});
  expect(fuzz({"--export", "copy.db", "--db", "none"}), 2, {"--export"});
  for (const char* shard : {"5/4", "0/0", "2", "a/b"}) expect(fuzz({"--shard", shard}), 2, {"--shard"});
}

BOOST_AUTO_TEST_CASE(a_signal_ends_it_in_good_order) {
  for (const int signal : {SIGINT, SIGTERM}) {
    Process campaign = start({"--jobs", "2", "--json", report()});
    await(campaign, [&] { return has_both_bugs(campaign); });
    kill(-campaign.id(), signal);
    while (!campaign.ended()) usleep(10'000);
    BOOST_TEST(describe_wait_status(*campaign.ended()) == "exit status 1");
    BOOST_TEST(contains(campaign.output(), "Interrupted after"), campaign.output());
    BOOST_TEST(said().at("failures").items().size() == 2U);
  }
}

BOOST_AUTO_TEST_CASE(a_killed_campaign_resumes_with_its_failures) {
  const std::string copy = elsewhere.path("export.db");
  Process campaign = start({"--jobs", "1", "--property", "two_bugs", "--export", copy});
  await(campaign, [&] { return has_both_bugs(campaign); });
  campaign.kill();
  // Its one turn never ended, so all that is stored was saved on the way.
  BOOST_TEST(Store(database).counts().runs == 0U);
  BOOST_TEST(listed({"--db", copy}).size() == 2U);

  expect(fuzz({"--db", database, "--property", "two_bugs", "--runs", "1", "--jobs", "1"}), 1,
         {"stored failure"});
  BOOST_TEST(said().at("failures").items().size() == 2U);
}

BOOST_AUTO_TEST_CASE(a_killed_campaign_keeps_the_coverage_that_it_had) {
  const Words search{"--jobs", "1", "--property", "brackets"};
  const auto coverage_after = [&](const Words& flags) {
    expect(fuzz(search + flags), 0);
    return said().at("coverage_points").as_int();
  };
  const std::int64_t full = coverage_after({"--db", "none", "--runs", "20000"});
  BOOST_TEST(coverage_after({"--db", "none", "--runs", "1"}) < full);

  Process campaign = start(search);
  await(campaign,
        [&] { return contains(campaign.output(), "Fuzzing") && Store(database).counts().entries > 0; });
  campaign.kill();
  BOOST_TEST(Store(database).counts().runs == 0U);
  BOOST_TEST(coverage_after({"--db", database, "--runs", "1"}) == full);
}

BOOST_AUTO_TEST_CASE(shards_differ_and_merge_into_one_database) {
  expect(fuzz({"--runs", "5000", "--property", "two_bugs", "--db", database, "--export", "start.db"}), 1);
  std::set<std::uint64_t> seeds;
  for (const char* shard : {"1/2", "2/2", "0/2"}) {
    expect(fuzz({"--shard", shard, "--from", "start.db", "--runs", "300"}), 1, {"stored failure"});
    seeds.insert(said().at("seed").as_uint());
  }
  BOOST_TEST(seeds.size() == 2U);
  BOOST_TEST(listed().empty());
  expect(coppice({"merge", "build/coppice-shards/1-of-2.db", "build/coppice-shards/2-of-2.db"}), 0);
  BOOST_TEST(listed().size() == 2U);
}

BOOST_AUTO_TEST_SUITE_END()
