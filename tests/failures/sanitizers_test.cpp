// What sanitizers find, and what they find that no input is to blame for.
#include "outcome.hpp"

using namespace coppice::test;

BOOST_AUTO_TEST_SUITE(sanitizers)

BOOST_AUTO_TEST_CASE(each_report_is_named_and_shrunk) {
  const PlantedBug undefined{"overflows_integer", "sanitizer",
                             "UndefinedBehaviorSanitizer: signed integer overflow"};
  expect_minimal_on_any_thread(UNDEFINED_PROPS, undefined);
  for (const PlantedBug& bug : std::vector<PlantedBug>{
           undefined,
           {"overflows_heap", "sanitizer", "AddressSanitizer: heap-buffer-overflow, on a write of 4 bytes"},
           {"leaks", "leak", "LeakSanitizer: leak of 16 byte(s)", false},
           {"peaks", "memory", "more than 16M (MEMORY_LIMIT)", false, {"--memory-limit", "16M"}}}) {
    expect_minimal_on_any_thread(ADDRESS_PROPS, bug);
  }
}

BOOST_AUTO_TEST_CASE(a_use_is_seen_after_many_megabytes_have_been_freed) {
  run_in(ADDRESS_PROPS, "uses_long_freed", {"--no-shrink"}).ends_with(1, {"heap-use-after-free"});
}

BOOST_AUTO_TEST_CASE(suppressions_hold_and_hide_nothing_else) {
  const ScratchDir dir;
  const auto file = [&](const char* name, const char* text) {
    return "suppressions='" + dir.write(name, text) + "'";
  };
  const Variables suppressing{
      {"LSAN_OPTIONS", file("leaks", "leak:make_block\n")},
      {"UBSAN_OPTIONS", file("undefined", "signed-integer-overflow:sanitized_props.cpp\n")}};
  for (const char* property : {"leaks", "overflows_integer"})
    run_in(ADDRESS_PROPS, property, {"--runs", "300"}, suppressing).ends_with(0);
  const Outcome plain = run_in(ADDRESS_PROPS, "uses_freed", {"--no-shrink"});
  const Outcome named = run_in(ADDRESS_PROPS, "uses_freed", {"--no-shrink"}, suppressing);
  named.ends_with(1, {"    drop_block at ", "    make_block at "});
  BOOST_TEST(named.failure().at("message").text() == plain.failure().at("message").text());
}

BOOST_AUTO_TEST_CASE(undefined_behaviour_is_fatal_outside_a_worker_too) {
  const ScratchDir dir;
  const std::string example = dir.write("example.json", R"({"input":)" + planted_input + "}");
  expect(run({UNDEFINED_PROPS, "--property", "overflows_integer", "--replay", example}), 1,
         {"runtime error: "});
}

BOOST_AUTO_TEST_CASE(a_binary_lists_its_sanitizers) {
  expect(run({ADDRESS_PROPS, "--list"}, {.env = {{"ASAN_OPTIONS", "detect_leaks=0"}}}), 0,
         {R"("AddressSanitizer","LeakSanitizer","UndefinedBehaviorSanitizer")"});
  expect(run({UNDEFINED_PROPS, "--list"}), 0, {R"("UndefinedBehaviorSanitizer")"});
}

BOOST_AUTO_TEST_CASE(a_report_shows_who_allocated_and_who_freed) {
  const Outcome outcome = run_in(ADDRESS_PROPS, "uses_freed", {"--no-shrink"});
  outcome.ends_with(
      1, {"heap-use-after-free, on a read of 4 bytes", "    drop_block at ", "    make_block at "});
  BOOST_TEST(!contains(outcome.output, "+0x"), outcome.output);
}

BOOST_AUTO_TEST_CASE(other_deaths_keep_their_kinds) {
  run_in(ADDRESS_PROPS, "uses_freed_in_silence", {"--no-shrink"}).ends_with(1, {"heap-use-after-free"});
  run_in(ADDRESS_PROPS, "overflows_stack", {"--no-shrink"}).ends_with(1, {"stack overflow"});
  run_in(ADDRESS_PROPS, "reserves", {"--no-shrink", "--memory-limit", "64M"})
      .ends_with(1, {"more than 64M (MEMORY_LIMIT)", "reserves at "});
}

BOOST_AUTO_TEST_CASE(a_leak_is_found_among_executions_that_fill_a_cache) {
  const Outcome outcome = run_in(ADDRESS_PROPS, "leaks_behind_cache", {"--runs", "10000", "--no-shrink"});
  outcome.found({R"(leak {"n":920})"});
  BOOST_TEST(outcome.failure().at("found_after_executions").as_uint() > 100U);
}

BOOST_AUTO_TEST_CASE(two_leaks_of_one_input_stay_apart) {
  run_in(ADDRESS_PROPS, "two_leaks", {"--keep-going", "--runs", "300"})
      .found({R"(leak {"n":300})", R"(leak {"n":600})"});
}

BOOST_AUTO_TEST_CASE(no_input_is_blamed_for_what_it_does_not_leak_alone) {
  for (const char* property : {"fills_cache", "leaks_when_discarded"})
    run_in(ADDRESS_PROPS, property, {"--runs", "200"}).ends_with(0);
}

BOOST_AUTO_TEST_CASE(a_leak_that_takes_several_executions_is_a_leak) {
  run_in(ADDRESS_PROPS, "leaks_predecessor", {"--runs", "20"}).found({R"(leak {"n":0})"});
  const Outcome outcome = run_in(ADDRESS_PROPS, "leaks_unlike_predecessor", {"--runs", "20"});
  BOOST_TEST(outcome.ends_with(1, {"does not leak alone"}).failure().at("kind").text() == "leak");
}

BOOST_AUTO_TEST_CASE(freed_blocks_do_not_use_up_the_memory_limit) {
  run_in(ADDRESS_PROPS, "churns", {"--runs", "2", "--memory-limit", "32M"}).ends_with(0);
}

BOOST_AUTO_TEST_SUITE_END()
