// Planting breakpoints: in this process for what they record, and in others for what they must survive.
#include "coverage/breakpoints.hpp"

#include <dlfcn.h>

#include <csignal>
#include <cstring>

#include "binary_support.hpp"
#include "coverage/imports.hpp"

namespace {

// Each list is what the scenario program reads from its standard input.
std::string module_list(const std::string& path, BlockScope scope = {}) {
  const WatchedModule module = find_blocks(path, scope);
  std::string text = path + "\n" + std::to_string(module.blocks.size());
  for (const std::uint64_t block : module.blocks) text += " " + std::to_string(block);
  return text + "\n";
}

std::string program_list(const std::string& program) {
  return module_list(program, {.is_test_binary = true}) + module_list(subject_path);
}

void check_scenarios(const std::string& program, const std::string& list) {
  for (const char* name : {"threads", "masks", "handlers", "recovered_crash", "processes", "own_code"}) {
    const RunResult result = run({program, name}, {.input = list});
    BOOST_TEST((result.status == 0 && result.output == "finished\n"),
               name << " exited with " << result.status << ": " << result.output);
  }
}

std::vector<std::string> compared;

int spy_strcmp(const char* left, const char* right) {
  compared.emplace_back(right);
  return std::strcmp(left, right);
}

int spy_memcmp(const void* left, const void* right, std::size_t size) {
  compared.emplace_back(static_cast<const char*>(right), size);
  return std::memcmp(left, right, size);
}

}  // namespace

BOOST_AUTO_TEST_SUITE(breakpoints)

BOOST_AUTO_TEST_CASE(a_block_is_recorded_once_until_it_is_replanted) {
  Breakpoints source(watched_subject());
  const auto spin = [] { subject_spin(5); };
  const SlotCounts first = observe(source, spin);
  BOOST_TEST(first.size() > 1U);
  BOOST_TEST(observe(source, spin).empty());
  source.replant();
  BOOST_TEST((observe(source, spin) == first));

  const PointPlace place = place_of_slot(first.begin()->first).value_or(PointPlace());
  BOOST_TEST(place.module == resolved_module_path(subject_path));
  BOOST_TEST(module_named(loaded_modules(), subject_path)->load_bias + place.addresses.begin ==
             reinterpret_cast<std::uintptr_t>(dlsym(RTLD_NEXT, "subject_spin")));
  BOOST_TEST(!place_of_slot(breakpoint_slots.end() - 1));
  BOOST_TEST(!place_of_slot(signal_slots.first));
}

BOOST_AUTO_TEST_CASE(a_hit_outside_the_body_is_kept_for_the_body) {
  Breakpoints source(watched_subject());
  hits.clear();
  subject_spin(5);
  BOOST_TEST(hits.touched().empty());
  BOOST_TEST(!observe(source, [] { subject_spin(5); }).empty());

  // Code that always runs outside the body soon stops trapping.
  for (int execution = 0; execution < 20; ++execution) {
    subject_catch(1);
    observe(source, [] {});
  }
  BOOST_TEST(observe(source, [] { subject_catch(1); }).empty());
}

BOOST_AUTO_TEST_CASE(switch_cases_and_handlers_are_blocks) {
  Breakpoints source(watched_subject());
  for (int selector = 7; selector >= 0; --selector) {
    BOOST_TEST(!observe(source, [&] { subject_switch(selector, 1); }).empty(), selector);
  }
  observe(source, [] { subject_catch(1); });
  observe(source, [] { BOOST_CHECK_THROW(subject_throw(-1), int); });
  const SlotCounts handler = observe(source, [] { BOOST_TEST(subject_catch(-1) == 1); });
  BOOST_TEST(!handler.empty());
}

BOOST_AUTO_TEST_CASE(data_amid_code_is_intact) {
  const Breakpoints source(watched_subject());
  for (const std::uint32_t data : {subject_data_after_return(), subject_data_after_call(),
                                   subject_data_after_fatal_call(0), subject_table_in_text(1)}) {
    BOOST_TEST(data == 0x11223344U);
  }
  int counter = 0;
  subject_skip_prefix(&counter, 0);
  subject_skip_prefix(&counter, 1);
  BOOST_TEST(counter == 2);
}

BOOST_AUTO_TEST_CASE(they_guide_a_search_to_seven_exact_values) {
  CoverageSource none;
  BOOST_TEST(!opens_lock(none, 7, 50'000));
  Breakpoints source(watched_subject());
  BOOST_TEST(opens_lock(source, 7, 50'000));
}

BOOST_AUTO_TEST_CASE(a_system_library_gives_the_same_results) {
  using Compress = int (*)(char*, unsigned long*, const char*, unsigned long);
  const auto compress = reinterpret_cast<Compress>(dlsym(RTLD_DEFAULT, "compress"));  // libelf loads zlib.
  const std::string text = read_file(fixture_path("scenarios.cpp"));
  const auto compressed = [&] {
    std::string bytes(text.size(), '\0');
    unsigned long size = bytes.size();
    BOOST_TEST(compress(bytes.data(), &size, text.data(), text.size()) == 0);
    return bytes.substr(0, size);
  };
  const std::string expected = compressed();
  Breakpoints source(std::vector{find_blocks(loaded_path("/libz.so"))});
  BOOST_TEST(observe(source, [&] { BOOST_TEST((compressed() == expected)); }).size() > 100U);
}

BOOST_AUTO_TEST_CASE(a_module_that_is_not_loaded_is_passed_over) {
  Breakpoints source(std::vector{find_blocks(scenarios_path), watched_subject().front()});
  BOOST_TEST(!observe(source, [] { subject_spin(5); }).empty());
}

BOOST_AUTO_TEST_CASE(a_block_outside_the_code_is_refused) {
  const std::vector<WatchedModule> stale{{subject_path, {1U << 30}, {}}};
  BOOST_TEST(contains(error_of([&] { Breakpoints source(stale); }), "changed after"));
}

BOOST_AUTO_TEST_CASE(they_live_with_threads_signals_and_forks) {
  const std::string list = program_list(scenarios_path);
  check_scenarios(scenarios_path, list);
  BOOST_TEST(run({scenarios_path, "trap"}, {.input = list}).status == 128 + SIGTRAP);
  if (!engine_is_sanitized)
    BOOST_TEST(run({scenarios_path, "crash"}, {.input = list}).status == 128 + SIGSEGV);
}

BOOST_AUTO_TEST_CASE(they_live_in_the_c_and_cxx_runtimes) {
  std::string list = program_list(scenarios_path);
  for (const char* name : {"/libc.so", "/libstdc++.so", "/libgcc_s.so"})
    list += module_list(loaded_path(name));
  check_scenarios(scenarios_path, list);
}

BOOST_AUTO_TEST_CASE(they_live_with_address_sanitizer, *boost::unit_test::enable_if<!engine_is_sanitized>()) {
  const ScratchDir dir;
  const std::string program = dir.path("scenarios");
  for (const std::string& compiler : installed_compilers()) {
    BOOST_TEST_INFO_SCOPE(compiler);
    run_ok({compiler, "-std=c++20", "-fsanitize=address", "-I" + source_dir() + "/lib", "-o", program,
            fixture_path("scenarios.cpp"), engine_path, subject_path, "-pthread",
            std::string("-Wl,-rpath,") + subject_directory});
    const std::string list = program_list(program);
    check_scenarios(program, list);
    const RunOptions options{.env = {{"ASAN_OPTIONS", "symbolize=0"}}, .input = list};
    BOOST_TEST(contains(run({program, "overread"}, options).output, "heap-buffer-overflow"));
    BOOST_TEST(contains(run({program, "crash"}, options).output, "AddressSanitizer: SEGV"));
  }
}

BOOST_AUTO_TEST_CASE(a_thread_that_already_blocks_traps_is_a_reason_to_refuse) {
  const RunResult result = run({scenarios_path, "deaf_thread"});
  BOOST_TEST(result.status == 2);
  BOOST_TEST(contains(result.output, "blocks SIGTRAP"));
}

BOOST_AUTO_TEST_CASE(a_debugger_is_a_reason_to_refuse) {
  const RunOptions options{
      .env = {{"ASAN_OPTIONS", "detect_leaks=0"}}};  // That check fails under a debugger.
  const std::string output =
      run({"gdb", "-nx", "-batch", "-ex", "run", "--args", scenarios_path, "masks"}, options).output;
  BOOST_TEST(contains(output, "a debugger or tracer is attached"), output);
}

BOOST_AUTO_TEST_CASE(the_comparisons_of_a_prebuilt_library_can_be_redirected) {
  const ImportRedirect redirects[] = {{"strcmp", reinterpret_cast<const void*>(spy_strcmp)},
                                      {"memcmp", reinterpret_cast<const void*>(spy_memcmp)},
                                      {"bcmp", reinterpret_cast<const void*>(spy_memcmp)}};
  BOOST_TEST(redirect_imports(*module_named(loaded_modules(), subject_path), redirects) == 2U);
  BOOST_TEST(subject_compare("MAGIC!") == 2);
  std::sort(compared.begin(), compared.end());
  BOOST_TEST((compared == std::vector<std::string>{"MAGIC", "secret"}));
}

BOOST_AUTO_TEST_SUITE_END()
