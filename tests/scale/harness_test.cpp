// libFuzzer harnesses, unchanged: their entry points, seeds, dictionaries and crash files.
#include "base/files.hpp"
#include "base/text.hpp"
#include "project.hpp"
#include "runner/harness/dictionary.hpp"

using namespace coppice::test;
using coppice::detail::names_in_folder;

namespace {

std::string data_of(const Json& input) {
  return coppice::detail::from_hex(input.at("data").at("hex").text()).value();
}

boost::test_tools::assertion_result has_libfuzzer(boost::unit_test::test_unit_id) {
  boost::test_tools::assertion_result result(!std::string(CLANG).ends_with("NOTFOUND"));
  result.message() << "there is no clang to link libFuzzer with";
  return result;
}

}  // namespace

BOOST_FIXTURE_TEST_SUITE(harnesses, BuiltProject)

BOOST_AUTO_TEST_CASE(a_read_one_byte_past_the_input_is_found_in_a_c_harness) {
  expect(run_harness("frame_harness", {"--runs", "200000"}), 1,
         {"frame_harness.harness", "frame_harness.c:"});
  BOOST_TEST(first_failure().at("kind").text() == "sanitizer");
  BOOST_TEST(data_of(first_failure().at("input")) == "FRAME\1");
}

BOOST_AUTO_TEST_CASE(a_crash_file_from_libfuzzer_is_replayed_shrunk_and_promoted,
                     *boost::unit_test::precondition(has_libfuzzer)) {
  run_ok({CLANG, "-x", "c", "-fsanitize=fuzzer,address",
          source_dir() + "/tests/scale/fixtures/frame_harness.c", "-o", elsewhere.path("frame_fuzzer")});
  elsewhere.write("corpus/valid", "FRAME\x10 and then a good many bytes");
  run({elsewhere.path("frame_fuzzer"), "-seed=1", "-runs=1000000", "-symbolize=0",
       "-artifact_prefix=" + elsewhere.path("corpus/"), elsewhere.path("corpus")},
      {.env = {{"ASAN_OPTIONS", "symbolize=0"}}});
  std::string crash;
  for (const std::string& name : names_in_folder(elsewhere.path("corpus"))) {
    if (name.starts_with("crash-")) crash = elsewhere.path("corpus/" + name);
  }
  BOOST_TEST_REQUIRE(read_file(crash).size() > 6U);

  expect(coppice({"replay", crash}), 2, {"--binary"});
  list_binaries({"vault_harness", "frame_harness", "campaign_props"});
  expect(coppice({"replay", crash}), 1, {"fails in frame_harness", "heap-buffer-overflow"});
  BOOST_TEST(data_of(listed().at(0).at("input")) == "FRAME\1");
  expect(run({binary("frame_harness"), crash},
             {.env = {{"ASAN_OPTIONS", "symbolize=0:exitcode=9:abort_on_error=0"}, {"UBSAN_OPTIONS", ""}}}),
         9);
  expect(coppice({"promote", crash, "--name", "short", "--binary", binary("frame_harness")}), 0);
  BOOST_TEST(data_of(Json::parse(dir.read("regressions/frame_harness/harness/short.json")).at("input")) ==
             "FRAME\1");
  expect(run_harness("frame_harness", {"--budget", "0"}), 1, {"short.json"});

  // The fix rejects the input with -1, which must not make its example an error.
  const RunOptions fixed{.env = {{"FIXED", "1"}}};
  expect(run_harness("frame_harness", {"--budget", "0"}, fixed), 0);
  expect(coppice({"replay", crash}, fixed), 2, {"fails in 0 of 2 harnesses"});
  expect(coppice({"replay", crash, "--binary", binary("frame_harness")}, fixed), 0, {"PASSED"});
}

BOOST_AUTO_TEST_CASE(a_rejected_input_stays_out_of_the_corpus) {
  dir.write("seeds/comment", "#!");
  expect(run_harness("vault_harness", {"--runs", "20000", "--dump-corpus", dir.path("dump")}), 0);
  BOOST_TEST(said().at("discarded").as_int() > 0);
  BOOST_TEST(said().at("coverage").text() == "pc-guard");  // Though nothing in it runs before main().
  const Words names = names_in_folder(dir.path("dump"));
  BOOST_TEST(!names.empty());
  for (const std::string& name : names) BOOST_TEST(!dir.read("dump/" + name).starts_with('#'));
}

BOOST_AUTO_TEST_CASE(bad_lines_and_files_are_named_and_the_rest_load) {
  dir.write("words.dict", "# Words\nbroken=\"\\q\"\n\n  key=\"se\\\"same\\\\\\xFF\"\r\nunquoted\n");
  dir.write("seeds/fine", "fine");
  BOOST_TEST_REQUIRE(symlink("nowhere", dir.path("seeds/dangling").c_str()) == 0);
  BOOST_TEST_REQUIRE(symlink(".", dir.path("seeds/circle").c_str()) == 0);
  expect(run_harness("vault_harness", {"--runs", "50000"}), 1,
         {"words.dict:2:", "words.dict:5:", "seeds/dangling", "1 replayed", "opened"});
  BOOST_TEST(data_of(first_failure().at("input")) == "se\"same\\\xff");
}

BOOST_AUTO_TEST_CASE(dictionary_lines_are_read_as_libfuzzer_reads_them) {
  const auto read = coppice::detail::read_dictionary(
      dir.write("words", "\"a\"\nk@1=\"\\x00b\"\n\"q\"q\"\n\"\"\n\"\n\"a\" #\n\"\\x4\"\n\"\\\"\nend\"\n"));
  BOOST_TEST(read.words == (Words{"a", std::string("\0b", 2), "q\"q"}));
  BOOST_TEST(read.problems.size() == 6U);
}

BOOST_AUTO_TEST_CASE(a_failing_seed_is_found_with_no_budget_and_reported_once) {
  dir.write("seeds/a/first", "se\"same\\\xff and more");
  dir.write("seeds/b/second", "se\"same\\\xff and yet more");
  for (const char* said_of_it : {"seeds/a/first", "stored failure"}) {
    expect(run_harness("vault_harness", {"--budget", "0", "--keep-going"}), 1, {said_of_it});
    BOOST_TEST(said().at("failures").items().size() == 1U);
    BOOST_TEST(data_of(first_failure().at("input")) == "se\"same\\\xff");
  }
}

BOOST_AUTO_TEST_CASE(a_long_seed_is_mutated_at_its_full_length) {
  dir.write("seeds/long", "long seed" + std::string(20000, '.'));
  expect(run_harness("vault_harness", {"--runs", "50000", "--no-shrink"}), 1);
  BOOST_TEST(data_of(first_failure().at("input")).size() > 10000U);
}

BOOST_AUTO_TEST_CASE(a_custom_mutator_makes_every_input) {
  const auto search = [&](const char* mode) {
    return run_harness("sealed_harness", {"--runs", "20000", "--db", "none", "--no-shrink"},
                       {.env = {{"MODE", mode}}});
  };
  expect(search("plain"), 0, {"20,000 new, 0 discarded"});
  expect(search("magic"), 1, {"status 8"});
  expect(search("crossing"), 1, {"status 40"});
  expect(search("oversize"), 2, {"LLVMFuzzerCustomMutator returned a size of 4097"});
  expect(search("dying"), 1, {"LLVMFuzzerCustomMutator"});
}

BOOST_AUTO_TEST_SUITE_END()
