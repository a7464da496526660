#include <algorithm>
#include <boost/test/unit_test.hpp>

#include "support/expect.hpp"

using namespace coppice::test;

namespace {

struct GateCoverage {
  GateCoverage() {
    expect(coppice({"run", TURNSTILE_PROPS, "--runs", "2000", "--seed", "1", "--keep-going"}), 1);
  }

  RunResult coppice(const Words& words) const {
    return run(Words{runner_path()} + words + Words{"--db", dir.path("db")}, {.cwd = dir.path()});
  }

  Json measure(const Words& flags = {}) const {
    expect(coppice(Words{"coverage", TURNSTILE_PROPS, "--json", "said"} + flags), 0,
           {"points/turnstile.cpp", "Blockers"});
    return Json::parse(dir.read("said"));
  }

  int line_of(const std::string& mark) const {
    const std::string before = source.substr(0, source.find("// " + mark));
    return 1 + static_cast<int>(std::ranges::count(before, '\n'));
  }

  bool lists(const Json& said, const char* list, const std::string& mark) const {
    return std::ranges::any_of(said.at("files").items(), [&](const Json& file) {
      return file.at("file").text().ends_with("/turnstile.cpp") &&
             std::ranges::count(file.at(list).items(), Json(line_of(mark))) == 1;
    });
  }

  ScratchDir dir;
  std::string source = read_file(source_dir() + "/tests/points/turnstile.cpp");
};

}  // namespace

BOOST_FIXTURE_TEST_CASE(lines_blockers_and_uncalled_functions_are_named, GateCoverage) {
  const Json all = measure({"--lcov", "lcov"});
  for (const char* mark : {"entered", "taken", "crashing"}) BOOST_TEST(lists(all, "run", mark), mark);
  BOOST_TEST(lists(all, "missed", "audited"));
  BOOST_TEST(all.at("files").items().size() == 2U);

  const std::vector<Json>& blockers = all.at("blockers").items();
  BOOST_TEST_REQUIRE(blockers.size() == 2U, all.at("blockers").compact());
  BOOST_TEST(blockers[0].at("line").as_int() == line_of("large blocker"));
  BOOST_TEST(blockers[0].at("lines_behind").as_uint() >= 5U);
  BOOST_TEST(blockers[0].at("inputs").as_uint() == all.at("inputs").as_uint());
  BOOST_TEST(blockers[0].at("closest").items().at(1).text() == "5000");
  BOOST_TEST(blockers[1].at("line").as_int() == line_of("small blocker"));

  Words uncalled;
  for (const Json& function : all.at("uncalled").items()) uncalled.push_back(function.at("name").text());
  BOOST_TEST((uncalled == Words{"audit", "spare_key"}), all.at("uncalled").compact());
  BOOST_TEST(contains(dir.read("lcov"), "\nDA:" + std::to_string(line_of("audited")) + ",0\n"));
  BOOST_TEST(contains(dir.read("lcov"), "\nFNDA:0,audit\n"));

  const Json low = measure({"--property", "low"});
  BOOST_TEST((lists(low, "run", "entered") && lists(low, "missed", "taken")));
  expect(coppice({"coverage", TURNSTILE_PROPS, "--property", "middle"}), 2,
         {"no test binary here has \"middle\""});
}

BOOST_FIXTURE_TEST_CASE(the_report_shows_the_source_as_text, GateCoverage) {
  dir.write("build/CMakeCache.txt", "");
  dir.write("build/coppice-tests.txt", TURNSTILE_PROPS "\n");
  expect(coppice({"report", "out"}), 0);
  const std::string page = dir.read("out/index.html");
  for (const char* part : {"<li class=\"missed\">  int sum = code;",
                           "// large blocker<mark>Blocker: ", "// &lt;script&gt;", "kept input"})
    BOOST_TEST(contains(page, part), part);
}
