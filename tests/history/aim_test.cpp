// Changed lines, from the diff through the search to the reports.
#include "post_project.hpp"

using namespace coppice::test;

namespace {

const Words postage{"--property", "heavier_costs_more"};
const Words postcodes{"--property", "districts_are_small"};

// Of each library's new lines, one never runs: postage.cpp:7 and postcode.cpp:10.
void change_both_libraries(const PostProject& project) {
  project.repo.branch("rates");
  project.insert_before("postage.cpp", "  if (express)", "  if (grams > 50000) {\n    cents += 900;\n  }\n");
  project.insert_before("postcode.cpp", "  return *", "  if (district > 500) {\n    district /= 7;\n  }\n");
  project.dir.write("till.cpp", "int takings() { return 0; }\n");
  project.repo.commit("Change the rates");
  project.build();
}

std::string lines_in(const Json& said, const std::string& file, const char* list) {
  for (const Json& listed : said.at("changes").at("files").items()) {
    if (listed.at("path").text() == file) return listed.at(list).compact();
  }
  return "no such file";
}

std::uint64_t aimed_executions(const Json& said) {
  return said.at("techniques").at("aim").at("uses").as_uint();
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(aim, PostProject)

BOOST_AUTO_TEST_CASE(changed_lines_are_aimed_at_and_reported) {
  configure();
  build();
  expect_text(search(postage).output, {}, {"changed"});
  BOOST_TEST(said().at("changes").is_null());
  BOOST_TEST(aimed_executions(said()) == 0U);

  change_both_libraries(*this);
  const Variables github{{"GITHUB_ACTIONS", "true"},
                         {"GITHUB_STEP_SUMMARY", elsewhere.write("summary", "Earlier\n")}};
  expect(search(postage, github), 0, {"changed since main", "Not reached: postage.cpp:7"});
  BOOST_TEST(lines_in(said(), "postage.cpp", "run") == "[6]");
  BOOST_TEST(lines_in(said(), "postcode.cpp", "run") == "[]");
  BOOST_TEST(aimed_executions(said()) > 1000U);

  elsewhere.write("summary", elsewhere.read("summary") + "Later\n");
  expect(search(postcodes + Words{"--without", "aim"}, github), 0);
  BOOST_TEST(lines_in(said(), "postcode.cpp", "run") == "[9]");
  BOOST_TEST(aimed_executions(said()) == 0U);

  // Each process knows only its own property, but the reports speak of both.
  expect_text(elsewhere.read("summary"),
              {"Earlier\n", "Later\n", "2 passed", "ran 2 of", "postage.cpp:7", "postcode.cpp:10",
               "binary: <code>till.cpp"},
              {"1 passed", "postage.cpp:6", "postcode.cpp:9"});
  expect_text(report(), {"<td>6</td><td>run</td><td>  if (grams &gt; 50000) {", "<td>10</td><td>not reached",
                         "till.cpp"});

  expect(search(postage + Words{"--db", "none"}), 0);
  BOOST_TEST(said().at("changes").is_null());
  expect(search(postage + Words{"--db", "none"}, {{"COPPICE_BASE", "main"}}), 0,
         {"Not reached: postage.cpp:7"});
  expect(search(postage, {{"COPPICE_BASE", "release"}}), 0, {"lacks release (from COPPICE_BASE)"});

  run_ok({"strip", "--strip-debug", dir.path("build/post_props")});
  expect(search(postage), 0, {"no debug information", "5,000 new"});
  BOOST_TEST(lines_in(said(), "postage.cpp", "run") == "[6]");
}

// No machine runs the 50,000 inputs that this cap asks for within the floor.
BOOST_AUTO_TEST_CASE(auto_searches_on_where_a_traced_property_runs_changed_code) {
  const auto search_auto = [&](const Words& property) {
    const RunResult result =
        coppice(Words{"run", dir.path("build/post_props"), "--seed", "1", "--min-budget", "1ms",
                      "--max-budget", "500ms", "--json", elsewhere.path("said.json")} +
                property);
    expect(result, 0);
    return result.output;
  };
  const std::string searches_on = "in all (auto): it runs changed code";
  dir.write("regressions/post_props/heavier_costs_more/story.json", R"({"trace": ["weighed"]})");
  repo.commit("Add a trace");
  configure();
  repo.branch("districts");
  insert_before("postcode.cpp", "  int district", "  if (*postcode == '!') return -1;\n");
  build();
  expect_text(search_auto(postage), {}, {"runs changed code"});
  expect_text(search_auto(postcodes), {"if it had a trace"}, {searches_on});
  BOOST_TEST(said().at("budget_seconds").as_double() == 0.001);

  insert_before("postage.cpp", "  if (express)", "  if (grams > 1000) ++cents;\n");
  build();
  expect_text(search_auto(postage), {searches_on, "postage.cpp:6"});
  BOOST_TEST(said().at("budget_seconds").as_double() > 0.001);
  expect(coppice({"status"}), 0, {"or more if it runs changed code", searches_on});

  repo.commit("Round up");
  expect_text(search_auto(postage), {"An earlier run has searched"}, {searches_on});
  insert_before("postage.cpp", "  if (express)", "  if (grams > 1500) ++cents;\n");
  build();
  expect_text(search_auto(postage), {searches_on});
}

// Under a total, the corpus is first run to learn whether it reaches the change.
BOOST_AUTO_TEST_CASE(a_failure_is_reported_even_if_only_the_weighing_meets_it) {
  configure();
  build();
  expect(search(postage), 0);
  repo.branch("once");
  const std::string fuse = elsewhere.write("fuse", "");
  insert_before("postage.cpp", "int postage_cents", "#include <cstdio>\n");
  insert_before("postage.cpp", "  if (express)", "  if (std::remove(\"" + fuse + "\") == 0) throw 1;\n");
  build();
  expect(search(postage, {{"COPPICE_TOTAL_BUDGET", "10m"}}), 1, {"(flaky)"});
}

BOOST_AUTO_TEST_CASE(a_failure_is_new_or_known_on_the_base) {
  configure("g++");
  build();
  const auto standing = [&] {
    build();
    const RunResult result = search(postage);
    expect(result, 1);
    return text_after(result.output,
                      "Failure " + said().at("failures").items().at(0).at("id").text() + " is ");
  };
  const auto is_listed_as_new = [&] {
    return Json::parse(coppice({"list", "--json"}).output).at("failures").items().at(0).at("new").as_bool();
  };
  repo.branch("surcharge");
  add_bug();
  const std::string guilty = repo.commit("Add a surcharge");
  BOOST_TEST(standing() == "new: never seen on main.");
  BOOST_TEST(lines_in(said(), "postage.cpp", "run") == "[6]");

  repo.checkout("main");
  build();
  expect(search(postage), 0);
  repo.checkout("surcharge");
  BOOST_TEST(standing() == "new: it passed on main.");
  BOOST_TEST(is_listed_as_new());

  repo.checkout("main");
  repo.git({"merge", "surcharge"});
  build();
  expect_text(search(postage).output, {"FAILED"}, {" is new", " is known"});
  repo.branch("innocent");
  dir.write("README", "");
  repo.commit("Document");
  BOOST_TEST(standing() == "known on main.");
  BOOST_TEST(!is_listed_as_new());

  repo.checkout("main");
  repo.git({"revert", "--no-edit", guilty});
  build();
  expect(search(postage), 0);
  repo.checkout("innocent");
  BOOST_TEST(standing() == "known on main, and fixed there since the merge base.");
}

BOOST_AUTO_TEST_SUITE_END()
