// A saved failure follows the code, or the run says how to make it.
#include "gate.hpp"

using namespace coppice::test;

BOOST_FIXTURE_TEST_SUITE(renames, Gate)

BOOST_AUTO_TEST_CASE(a_stored_failure_follows_its_argument_property_and_target) {
  edit("bug");
  const std::vector<std::pair<coppice::detail::PropertyKey, std::string>> earlier{
      {{"gate_props", "small"}, R"({"number": 100})"},
      {{"gate_props", "tiny"}, R"({"n": 100})"},
      {{"old_props", "small"}, R"({"n": 100})"},
      {{"old_props", "tiny"}, R"({"number": 100})"}};
  for (const auto& [key, input] : earlier) {
    const std::string id = store_failure(key, input);
    expect(check("small", {"--budget", "0"}), 1);
    BOOST_TEST(failed_on() == R"(check {"n":100})");
    BOOST_TEST(listed().size() == 1U);
    expect(coppice({"replay", id}), 1);
    expect(coppice({"forget", id}), 0);
    BOOST_TEST(listed().empty());
  }
}

BOOST_AUTO_TEST_CASE(an_open_failure_that_cannot_run_is_an_error_until_it_is_forgotten) {
  const std::string id = store_failure({"gate_props", "small"}, R"({"n": "text"})");
  for (int run = 0; run < 2; ++run) expect(gate("small", "10"), 2, {"forget " + id});
  expect(coppice({"forget", id}), 0);
  expect(gate("small", "10"), 0);
}

BOOST_AUTO_TEST_CASE(another_branch_has_no_orphans_here) {
  repo.branch("other");
  edit("bug");
  store_failure({"gate_props", "small"}, R"({"n": "text"})");
  store_failure({"gate_props", "unmerged"}, R"({"n": 100})");
  store_failure({"other_props", "small"}, R"({"text": ""})");
  repo.checkout("main");
  expect(gate("small", "10"), 0);
  BOOST_TEST(listed().size() == 3U);
}

BOOST_AUTO_TEST_CASE(orphaned_examples_are_an_error_that_rename_mends) {
  edit("bug");
  const std::string example = R"({"input": {"number": 100}})";
  dir.write("regressions/old_props/tiny/a.json", example);
  const auto replays = [&] { return check("small", {"--budget", "0"}); };
  expect(replays(), 2, {"rename old_props gate_props"});
  expect(coppice({"rename", "old_props", "gate_props"}), 0, {"1 example"});
  expect(replays(), 2, {"rename gate_props/tiny "});
  expect(coppice({"rename", "gate_props/tiny", "small"}), 0);
  expect(replays(), 2, {"rename gate_props/small/number n"});
  expect(coppice({"rename", "gate_props/small/number", "n"}), 0);
  expect(replays(), 1, {"small/a.json"});
  expect(coppice({"rename", "gate_props/tiny", "small"}), 2, {"check its spelling"});
  expect(coppice({"rename", "gate_props/small", "../out"}), 2, {"cannot be a file name"});
}

BOOST_AUTO_TEST_CASE(examples_left_behind_by_a_moved_target_are_an_error) {
  dir.write("tests/regressions/gate_props/small/a.json", R"({"input": {"n": 100}})");
  repo.commit("Move the test");
  expect(gate("small", "10"), 2, {"tests/regressions/gate_props/small/ never run"});
}

BOOST_AUTO_TEST_CASE(what_is_compiled_out_is_no_orphan) {
  dir.write("props.cpp",
            "#ifdef _WIN32\nCOPPICE_PROPERTY(\n  registry, (n, gen::any<int>())) {}\n#endif\n"
            "// COPPICE_PROPERTY(removed, (n, gen::any<int>())) {}\n");
  dir.write("gpu/CMakeLists.txt",
            "foreach(name cuda)\n  add_property_test(${name}_props SOURCES a.cpp)\nendforeach()\n");
  dir.write("gpu/a.cpp", "COPPICE_PROPERTY(small, (key, gen::string())) {}\n");
  add_example("registry/a", R"({"input": {"n": 1}})");
  dir.write("regressions/cuda_props/sums/a.json", R"({"input": {"n": 1}})");
  dir.write("regressions/screenshots/a.json", "[1, 2]");
  store_failure({"gate_props", "registry"}, R"({"key": "text"})");
  store_failure({"cuda_props", "small"}, R"({"key": "text"})");
  expect(gate("small", "10"), 0);
  add_example("removed/a", R"({"input": {"n": 1}})");
  expect(gate("small", "10"), 2, {"removed never run"});
}

BOOST_AUTO_TEST_CASE(a_wrapper_declares_the_targets_that_it_is_called_for) {
  dir.write("more/CMakeLists.txt", R"(project(acme)
function(acme_test name)
  add_property_test(${PROJECT_NAME}_${name} SOURCES ${ARGN})
endfunction()
if(WITH_ZLIB)
  acme_test(zlib zlib.cpp)
endif()
add_library(codec codec.cpp)
add_property_test(other SOURCES props.cpp)
)");
  dir.write("regressions/acme_zlib/sums/a.json", R"({"input": {"n": 1}})");
  expect(gate("small", "10"), 0);
  dir.write("regressions/acme_codec/sums/a.json", R"({"input": {"n": 1}})");
  expect(gate("small", "10"), 2, {"acme_codec never run"});

  dir.write("more/props.cpp", "COPPICE_PROPERTY(moved, (n, gen::any<int>())) {}\n");
  add_example("moved/a", R"({"input": {"n": 1}})");
  expect(gate("small", "10"), 2, {"gate_props/moved never run"});
}

BOOST_AUTO_TEST_CASE(keys_that_are_matched_by_guess_fix_nothing) {
  store_failure({"gate_props", "product"}, R"({"first": 1, "second": 2})");
  edit("blank_line");
  expect(gate("product", "1"), 0, {"coppice rename gate_props/product/second b"});
  BOOST_TEST(state() == "open");
}

BOOST_AUTO_TEST_CASE(a_file_among_the_examples_is_read_or_refused) {
  edit("bug");
  for (const char* name : {"README.md", ".DS_Store", "a.json~", "a.json.orig"})
    dir.write(std::string("regressions/gate_props/small/") + name, "Not an example.");
  expect(check("small", {"--budget", "0"}), 0);
  for (const char* name : {"a.JSON", "a.jsonc", "a.json.txt", "a", "old/a.json"}) {
    const std::string path = std::string("regressions/gate_props/small/") + name;
    dir.write(path, R"({"input": {"n": 100}})");
    expect(check("small", {"--budget", "0"}), 1, {path});
    dir.write(path, "Not an example.");
    expect(check("small", {"--budget", "0"}), 2, {path});
    dir.remove(path);
  }
}

BOOST_AUTO_TEST_SUITE_END()
