// Derived key-frames, from the source through the database to the budget and the reports.
#include "post_project.hpp"

using namespace coppice::test;

namespace {

struct PostWithBulkRate : PostProject {
  PostWithBulkRate() {
    insert_before("postage.cpp", "int postage_cents",
                  "static const int bulk = 4321;\nvolatile int sacks = 0;\n");
    insert_before("postage.cpp", "  if (express)", "  if (grams == bulk) sacks = 1;\n");
    repo.commit("Count sacks");
  }

  void replace(const std::string& old_part, const std::string& new_part) const {
    std::string text = dir.read("postage.cpp");
    dir.write("postage.cpp", text.replace(text.find(old_part), old_part.size(), new_part));
    build();
  }

  std::string weigh(const Words& flags = {}, const Variables& variables = {}) const {
    const RunResult result = search(Words{"--property", "heavier_costs_more"} + flags, variables);
    expect(result, 0);
    return result.output;
  }

  // The line that tells of the budget, of which there is one.
  std::string budget_of(const char* property, const char* cap) const {
    const RunResult result = coppice({"run", dir.path("build/post_props"), "--property", property, "--seed",
                                      "1", "--min-budget", "1ms", "--max-budget", cap});
    expect(result, 0);
    BOOST_TEST(result.output.find("Budget ") == result.output.rfind("Budget "), result.output);
    return text_after(result.output, "Budget ");
  }

  std::uint64_t count(const char* field) const { return said().at("derived_keyframes").at(field).as_uint(); }
  std::string listed(const char* field) const { return said().at("derived_keyframes").at(field).compact(); }
};

}  // namespace

BOOST_FIXTURE_TEST_SUITE(derived_keyframes, PostWithBulkRate)

BOOST_AUTO_TEST_CASE(they_are_held_regained_lost_and_new) {
  // No input takes this by itself, so it is no key-frame.
  insert_before("postage.cpp", "  return cents",
                "  static int calls = 0;\n  if (++calls == 1000) sacks = 3;\n");
  const std::string base = repo.commit("Count calls");
  configure();
  build();
  weigh();
  expect(search({"--property", "districts_are_small"}), 0);
  repo.branch("rates");

  replace(
      "int postage_cents(int grams, bool express) {\n  int cents = 300;\n  if (grams > 2000) ",
      "// In cents.\nint\npostage_cents(int grams,bool express)\n{ int cents = 300; if (grams >\n2000)\n");
  expect_text(weigh(), {}, {"Derived", "changed"});
  BOOST_TEST(count("held") == 3U);
  BOOST_TEST(listed("since") == '"' + base + '"');
  expect_text(budget_of("heavier_costs_more", "10m"), {"1ms (auto): it runs no changed code"});

  repo.git({"checkout", "."});
  replace("4321", "23456");
  expect_text(weigh(), {"2 held, 1 regained and 0 lost"});
  expect_text(budget_of("districts_are_small", "10m"), {"1ms (auto): it runs no changed code"});

  replace("  int cents", "  if (grams >= 1999) grams = 1999;\n  if (grams < 0) sacks = 2;\n  int cents");
  repo.commit("Flatten the rate");
  const Variables github{{"GITHUB_ACTIONS", "true"}, {"GITHUB_STEP_SUMMARY", elsewhere.write("summary", "")}};
  expect_text(weigh({}, github), {"Lost: postage.cpp:9, postage_cents: if (grams > 2000) is true",
                                  "Not taken: postage.cpp:7, postage_cents: if (grams < 0) is true",
                                  "Taken: postage.cpp:6, postage_cents: if (grams >= 1999) is true"});
  BOOST_TEST(count("new_reached") == 1U);
  BOOST_TEST(listed("new_missed") ==
             R"([{"name":"postage_cents: if (grams < 0) is true","file":"postage.cpp","line":7}])");
  for (const std::string& page : {elsewhere.read("summary"), report()}) {
    expect_text(page, {"took 1 of the change", "2 branch outcomes of the base can no longer be reached",
                       "if (grams &lt; 0) is true", "if (grams &gt; 2000) is true"});
  }

  // On this branch the witnesses of the lost ones look redundant.
  const std::string lost = listed("lost");
  expect(coppice({"gc"}), 0);
  expect(coppice({"export", elsewhere.path("export.db")}), 0);
  expect(coppice({"merge", elsewhere.path("export.db"), "--db", elsewhere.path("merged.db")}), 0);
  weigh({"--db", elsewhere.path("merged.db")});
  BOOST_TEST(listed("lost") == lost);

  weigh({"--db", "none"});
  BOOST_TEST(said().at("derived_keyframes").is_null());

  dir.write("postage.cpp", "\n\n" + dir.read("postage.cpp"));
  expect_text(weigh(), {"postage.cpp is newer than"}, {"Lost"});

  run_ok({"strip", "--strip-debug", dir.path("build/post_props")});
  expect_text(budget_of("districts_are_small", "50ms"), {"post_props has no debug information", "discover"});
  dir.remove(".git");
  expect_text(budget_of("districts_are_small", "50ms"), {"there is no git repository", "discover"});
}

BOOST_AUTO_TEST_CASE(they_outlive_a_commit_and_a_change_of_compiler) {
  configure();
  insert_before("postage.cpp", "  if (express)",
                "  for (int left = grams; left > 9000; left -= 9000) sacks = left;\n");
  build();
  weigh();
  const std::string tested_on = repo.git({"rev-parse", "HEAD"});
  repo.commit("Commit what was tested");

  dir.remove("build");
  dir.write("CMakeLists.txt", dir.read("CMakeLists.txt") + "target_compile_options(postage PRIVATE -O2)\n");
  configure("g++");
  build();
  weigh();
  BOOST_TEST(listed("since") == '"' + tested_on + '"');
  BOOST_TEST(count("held") >= 2U);
  BOOST_TEST(count("regained") == 0U);
  BOOST_TEST(listed("lost") == "[]");

  replace("4321", "43210");
  expect_text(weigh(), {"1 lost", "if (grams == bulk) is true"});
}

BOOST_AUTO_TEST_SUITE_END()
