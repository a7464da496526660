// Hostile text in every report, and the HTML page in a real browser.
#include <unistd.h>

#include "corpus/store.hpp"
#include "post_project.hpp"

using namespace coppice::test;

namespace {

const Words hostile_markup{"<script", "<img", "\x1b", "\a", "\r", "\xff"};

struct HostileProject : PostProject {
  HostileProject() {
    dir.write("post_props.cpp", read_file(source_dir() + "/tests/history/hostile_props.cpp"));
    repo.branch("<img>");
    repo.commit("<script>alert(4)</script>");
    configure();
    build();
    const Variables variables{{"GITHUB_ACTIONS", "true"},
                              {"GITHUB_STEP_SUMMARY", elsewhere.path("summary")},
                              {"COPPICE_BUDGET", "20ms"}};
    log = run({"ctest", "-j2", "--output-on-failure", "--output-junit", "junit.xml"},
              {dir.path("build"), environment(variables)})
              .output;
    expect(search({"--property", "passes"}), 0);
  }

  std::string log;
};

const HostileProject& hostile_project() {
  static const HostileProject project;
  return project;
}

// What a CI service would obey.
Words commands_in(const std::string& log) {
  Words commands;
  for (const std::string_view line : coppice::detail::lines_of(log)) {
    if (coppice::detail::trimmed(line).starts_with("::") || contains(line, "##["))
      commands.emplace_back(line);
  }
  return commands;
}

boost::test_tools::assertion_result has_chromium(boost::unit_test::test_unit_id) {
  boost::test_tools::assertion_result found(run({"sh", "-c", "command -v chromium"}).status == 0);
  if (!found) std::puts("The report is not tested in a browser: chromium is not on PATH.");
  return found;
}

std::string browse(const std::string& page, const Words& flags) {
  const ScratchDir profile;
  Words words{"chromium",
              "--headless",
              "--disable-gpu",
              "--disable-quic",
              "--no-first-run",
              "--disable-background-networking",
              "--disable-component-update",
              "--disable-sync",
              "--user-data-dir=" + profile.path()};
  if (geteuid() == 0) words.emplace_back("--no-sandbox");
  return run_ok(words + flags + Words{"file://" + page});
}

}  // namespace

BOOST_AUTO_TEST_SUITE(reports)

BOOST_AUTO_TEST_CASE(hostile_text_gives_one_annotation_and_no_other_command) {
  const HostileProject& project = hostile_project();
  const Words commands = commands_in(project.log);
  BOOST_TEST_REQUIRE(commands.size() == 1U, project.log);
  expect_text(commands[0], {"::error file=post_props.cpp,line=", "100%250A", "%0A# heading"}, {"##["});

  const std::string id =
      Json::parse(project.coppice({"list", "--json"}).output).at("failures").items().at(0).at("id").text();
  const std::string terminal = project.coppice({"list"}).output + project.coppice({"show", id}).output;
  BOOST_TEST(commands_in(terminal).empty());
  expect_text(terminal + project.log, {"\\x1b[31m"}, {"\x1b", "\a", "\r", "\xff"});
}

BOOST_AUTO_TEST_CASE(hostile_text_stays_text_in_the_step_summary) {
  expect_text(hostile_project().elsewhere.read("summary"),
              {"1 failed, 1 passed", "&lt;script&gt;alert(1)", "&amp;amp;"},
              hostile_markup + Words{"\n# heading"});
}

BOOST_AUTO_TEST_CASE(junit_is_well_formed_and_holds_the_exact_value) {
  const HostileProject& project = hostile_project();
  const std::string output = run_ok({"python3", "-c",
                                     "import sys, xml.etree.ElementTree as xml\n"
                                     "print(xml.parse(sys.argv[1]).find('*[failure]/system-out').text)",
                                     project.dir.path("build/junit.xml")});
  expect_text(output, {"<script>alert(1)</script>", "]]> &amp;", "Output:", "Promote:"});
  const Words promote{runner_path(), "promote", "--examples", project.elsewhere.path("examples")};
  expect(run(promote + Words{"-"}, {project.dir.path(), environment(), output}), 0, {"Wrote"});
  expect(run(promote + Words{"--all"}, {project.dir.path(), environment()}), 0, {"Already promoted"});
}

BOOST_AUTO_TEST_CASE(a_browser_shows_hostile_text_as_text, *boost::unit_test::precondition(has_chromium)) {
  const HostileProject& project = hostile_project();
  expect_text(project.report(), {}, hostile_markup + Words{"://", "url("});
  const std::string page = project.elsewhere.path("report/index.html");
  const auto screenshot = [&](const char* name) { return "--screenshot=" + project.elsewhere.path(name); };
  expect_text(browse(page, {"--dump-dom", screenshot("light.png")}),
              {"&lt;script&gt;alert(1)", "&lt;script&gt;alert(3)", "&lt;script&gt;alert(4)", "on &lt;img&gt;",
               "<svg", "<rect"},
              {"<script", "<img"});
  browse(page, {"--blink-settings=preferredColorScheme=0", screenshot("dark.png")});
  BOOST_TEST((project.elsewhere.read("light.png") != project.elsewhere.read("dark.png")));
}

BOOST_FIXTURE_TEST_CASE(a_database_from_elsewhere_opens_no_file_and_breaks_no_page, PostProject) {
  expect_text(report(), {"No failures are stored", "No runs are stored"});
  BOOST_TEST(!dir.exists(".git/coppice"));

  const std::string secret = elsewhere.write("private.cpp", "not for the report\n");
  const std::string commit = repo.git({"rev-parse", "HEAD"});
  const Json file =
      Json::object({{"path", secret}, {"run", Json::array({1, -5})}, {"missed", Json::array()}});
  const Json changes = Json::object({{"base", "<img>"},
                                     {"merge_base", commit},
                                     {"files", Json::array({file})},
                                     {"absent", Json::array()},
                                     {"cut_short", false}});
  coppice::detail::RunRecord record;
  record.key = {"<script>", "odd"};
  record.revision = {commit, "", "main"};
  record.status = "\"><img>";
  record.search_seconds = 1e308;
  record.details = Json::object({{"changes", changes}, {"history", "none"}});
  coppice::detail::Store(elsewhere.path("odd.db")).runs().record(record);
  expect_text(report({"--db", elsewhere.path("odd.db")}), {"private.cpp", "cannot be read"},
              hostile_markup + Words{"not for the report"});
}

BOOST_AUTO_TEST_SUITE_END()
