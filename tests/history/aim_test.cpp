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
              {"1 passed", "reached <code>postage.cpp:6", "; postcode.cpp:9"});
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

// No machine runs as many inputs within the floor as this cap asks for.
BOOST_AUTO_TEST_CASE(auto_searches_on_where_a_property_runs_changed_code) {
  const auto search_auto = [&](const Words& property) {
    const RunResult result =
        coppice(Words{"run", dir.path("build/post_props"), "--seed", "1", "--min-budget", "1ms",
                      "--max-budget", "500ms", "--json", elsewhere.path("said.json")} +
                property);
    expect(result, 0);
    return result.output;
  };
  const std::string searches_on = "(auto): it runs changed code";
  dir.write("regressions/post_props/heavier_costs_more/story.json", R"({"trace": ["weighed"]})");
  repo.commit("Add a trace");
  configure();
  repo.branch("districts");
  insert_before("postcode.cpp", "  int district", "  if (*postcode == '!') return -1;\n");
  build();
  expect_text(search_auto(postage), {}, {"runs changed code"});
  expect(search(postcodes), 0);
  expect_text(search_auto(postcodes), {"Searching for 1ms or more", searches_on});

  insert_before("postage.cpp", "  if (express)", "  if (grams > 1000) ++cents;\n");
  build();
  expect_text(search_auto(postage), {searches_on, "story.json cost"});
  BOOST_TEST(said().at("budget_seconds").as_double() > 0.001);
  expect(coppice({"status"}), 0, {"or more if it runs changed code", searches_on});

  repo.commit("Round up");
  expect_text(search_auto(postage), {"an earlier run has searched"}, {searches_on});
  insert_before("postage.cpp", "  if (express)", "  if (grams > 1500) ++cents;\n");
  build();
  expect_text(search_auto(postage), {searches_on});
}

// Each property would take the whole cap, since it is too slow to run enough inputs.
BOOST_AUTO_TEST_CASE(a_desk_shares_one_cap_and_the_next_run_goes_on) {
  dir.write("CMakeLists.txt",
            dir.read("CMakeLists.txt") +
                "add_property_test(desk_props SOURCES post_props.cpp LIBRARIES postage postcode "
                "MIN_BUDGET 10ms MAX_BUDGET 400ms)\n");
  repo.commit("Add a target");
  configure();
  for (const auto& [file, anchor] :
       {std::pair{"postage.cpp", "  int cents"}, {"postcode.cpp", "  int district"}}) {
    insert_before(file, anchor, "  usleep(2000);\n");
    insert_before(file, "#include", "#include <unistd.h>\n");
  }
  run_ok({"cmake", "--build", dir.path("build"), "--target", "desk_props"});
  const auto budgets = [&](const Variables& variables) {
    const RunResult result =
        run({"ctest", "--test-dir", "build", "-V", "-R", "desk_props"}, {dir.path(), environment(variables)});
    expect(result, 0);
    return result.output;
  };
  const Variables desk{{"CI", ""}};
  expect_text(budgets(desk), {"Budget 210ms (auto)", "Budget 110ms (auto)", "the next run will go on"});
  expect_text(budgets(desk), {"the cap ended the search", "the next run will go on"});
  expect_text(budgets({{"CI", "true"}}), {"an earlier run has searched", "the cap ended the search"},
              {"will go on"});
}

BOOST_AUTO_TEST_CASE(a_change_brings_its_words_and_counts_through_its_names) {
  insert_before("postcode.cpp", "int district_of", R"(#include <functional>
#include <string>
static const char* const forces[] = {
    "BFPO",
};
)");
  insert_before("postcode.cpp", "  while (",
                R"(  static const std::size_t hash = std::hash<std::string>()(forces[0]);
  if (std::hash<std::string>()(postcode) == hash && *forces[0] != 'B') return 100;
)");
  repo.commit("Know the forces");
  configure();
  const auto change_to = [&, text = dir.read("postcode.cpp")](const char* name) {
    dir.write("postcode.cpp", std::string(text).replace(text.find("BFPO"), 4, name));
    build();
  };
  change_to("BFPS");
  expect(search(postcodes), 0);
  BOOST_TEST(aimed_executions(said()) > 0U);
  change_to(R"(H.M.\x53. Ark)");
  expect(search(postcodes + Words{"--db", "none"}), 0);
  expect(search(postcodes), 1, {"H.M.S. Ark"});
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

// Clang gives line 10 no point of its own, and no failing input gets as far as the next one.
BOOST_AUTO_TEST_CASE(a_line_that_only_a_failing_input_ran_is_reached) {
  configure();
  repo.branch("fatal");
  insert_before("postage.cpp", "int postage_cents", "#include <cstdlib>\n");
  insert_before("postage.cpp", "  if (express)", R"(  static const char* const how = std::getenv("HOW");
  volatile int* nowhere = nullptr;
  if (grams > 20000) {
    cents += 1;
    cents += [&] { if (*how == 't') throw 1; while (*how == 'h') cents = 0; return *nowhere; }();
    if (cents == 7)
      cents = 8;
  }
)");
  build();
  const Words quick{"--input-timeout", "200ms", "--shrink-limit", "0"};
  for (const char* how : {"hang", "throw", "crash"}) {
    expect(search(postage + quick + Words{"--db", elsewhere.path(how)}, {{"HOW", how}}), 1);
    BOOST_TEST(lines_in(said(), "postage.cpp", "missed") == "[12,13,14]",
               how << said().at("changes").compact());
  }
  expect(search(postage + quick + Words{"--db", elsewhere.path("crash")}, {{"HOW", "crash"}}), 1);
  BOOST_TEST(said().at("executions").as_uint() == 0U);
  BOOST_TEST(contains(lines_in(said(), "postage.cpp", "run"), "10,11"));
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
  expect_text(search(postage, {{"GITHUB_ACTIONS", "true"}}).output, {"\n::notice "}, {"::error"});

  repo.checkout("main");
  repo.git({"revert", "--no-edit", guilty});
  build();
  expect(search(postage), 0);
  repo.checkout("innocent");
  BOOST_TEST(standing() == "known on main, and fixed there since the merge base.");
}

BOOST_AUTO_TEST_SUITE_END()
