// Finding blocks, in stripped libraries and in test binaries.
#include <algorithm>

#include "base/function_name.hpp"
#include "binary_support.hpp"
#include "runner/binary/elf_file.hpp"

namespace {

std::vector<std::uint64_t> blocks_in(const std::string& function) {
  const ElfFile file(subject_path);
  std::vector<std::uint64_t> offsets;
  for (const std::uint64_t block : watched_subject().front().blocks) {
    const FunctionSymbol* symbol = file.function_holding(block);
    if (symbol != nullptr && symbol->name == function) offsets.push_back(block - symbol->range.begin);
  }
  return offsets;
}

std::set<std::string> functions_with_blocks(const std::string& path, BlockScope scope) {
  const ElfFile file(path);
  std::set<std::string> names;
  for (const std::uint64_t block : find_blocks(path, scope).blocks) {
    if (const FunctionSymbol* symbol = file.function_holding(block))
      names.insert(function_name(symbol->name));
  }
  return names;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(blocks)

BOOST_AUTO_TEST_CASE(data_amid_code_holds_no_block) {
  BOOST_TEST(ElfFile(subject_path).is_stripped());
  BOOST_TEST(blocks_in("subject_data_after_return").size() == 1U);
  BOOST_TEST(blocks_in("subject_data_after_call").size() == 1U);
  BOOST_TEST(blocks_in("subject_data_after_fatal_call").size() == 3U);
  BOOST_TEST(blocks_in("subject_table_in_text").size() == 1U);
  BOOST_TEST((blocks_in("subject_skip_prefix") == std::vector<std::uint64_t>{0, 4}));
}

BOOST_AUTO_TEST_CASE(blocks_of_a_system_library_are_instructions_to_objdump) {
  const std::string path = loaded_path("/libz.so");
  const std::string listing = run_ok({"objdump", "--disassemble", "--no-show-raw-insn", path});
  std::set<std::uint64_t> instructions;
  for (std::size_t colon = 0; (colon = listing.find(":\t", colon + 1)) != std::string::npos;) {
    instructions.insert(std::strtoull(&listing[listing.rfind('\n', colon)], nullptr, 16));
  }
  const std::vector<std::uint64_t> found = find_blocks(path).blocks;
  BOOST_TEST(found.size() > 1000U);
  BOOST_TEST(std::includes(instructions.begin(), instructions.end(), found.begin(), found.end()));
}

BOOST_AUTO_TEST_CASE(switch_cases_are_found_with_each_compiler_and_code_model) {
  const ScratchDir dir;
  const std::string source = dir.write("switch.cpp", R"(
    volatile int sink;
    #define CASE(n) case n: asm volatile("case_" #n ": .type case_" #n ", @function"); sink = n;
    int main(int count, char**) {
      switch (count) { CASE(1) CASE(2) break; CASE(3) CASE(4) break; CASE(5) break; CASE(6) }
    })");
  for (const std::string& compiler : installed_compilers()) {
    for (const auto& [level, model, link] :
         {std::array{"-O0", "-fPIE", "-pie"}, {"-O2", "-fno-pie", "-no-pie"}}) {
      run_ok({compiler, level, model, link, source, "-o", dir.path("switch")});
      const std::vector<std::uint64_t> found = find_blocks(dir.path("switch")).blocks;
      const ElfFile file(dir.path("switch"));
      const auto is_found_case = [&](const FunctionSymbol& symbol) {
        return symbol.name.starts_with("case_") && std::ranges::binary_search(found, symbol.range.begin);
      };
      BOOST_TEST(std::ranges::count_if(file.functions(), is_found_case) == 6, compiler << level);
    }
  }
}

BOOST_AUTO_TEST_CASE(the_engine_is_left_out_of_a_test_binary) {
  BOOST_TEST(functions_with_blocks(scenarios_path, {}).contains("coppice::detail::Breakpoints::begin"));
  const std::set<std::string> names = functions_with_blocks(scenarios_path, {.is_test_binary = true});
  BOOST_TEST(names.contains("main"));
  BOOST_TEST(names.contains("(anonymous namespace)::run_new_code"));
  for (const std::string& name : names) BOOST_TEST(!name.starts_with("coppice"), name);

  const ElfFile file(scenarios_path);
  const WatchedModule module = find_blocks(scenarios_path, {.is_test_binary = true});
  for (const FunctionSymbol& symbol : file.functions()) {
    const bool watched =
        std::ranges::any_of(module.code, [&](auto code) { return code.holds(symbol.range.begin); });
    if (symbol.name == "main") BOOST_TEST(watched);
    if (symbol.name.starts_with("_ZN7coppice")) BOOST_TEST(!watched, symbol.name);
  }
}

BOOST_AUTO_TEST_CASE(instrumented_functions_can_be_left_out) {
  const ScratchDir dir;
  const std::string compiler = installed_compilers().front();
  const std::string library = dir.path("libmixed.so");
  run_ok({compiler, "-c", "-fPIC", "-fsanitize-coverage=trace-pc", "-o", dir.path("built.o"),
          dir.write("built.cpp", "int built(int x) { return x + 1; }")});
  run_ok({compiler, "-shared", "-fPIC", "-o", library, dir.path("built.o"),
          dir.write("prebuilt.cpp", "int prebuilt(int x) { return x + 2; }")});
  BOOST_TEST(functions_with_blocks(library, {}).contains("built"));
  BOOST_TEST(
      (functions_with_blocks(library, {.skip_instrumented = true}) == std::set<std::string>{"prebuilt"}));
  BOOST_TEST(has_compiler_coverage(library));
  BOOST_TEST(!has_compiler_coverage(subject_path));
}

BOOST_AUTO_TEST_CASE(unusable_files_are_explained) {
  const ScratchDir dir;
  BOOST_TEST(contains(error_of([&] { find_blocks(dir.path("missing")); }), "cannot read"));
  BOOST_TEST(contains(error_of([&] { find_blocks(dir.write("script", "INPUT(libx.so.1)")); }), "not an ELF"));
  BOOST_TEST(contains(error_of([] { find_blocks(subject_path, {.is_test_binary = true}); }), "is stripped"));
  std::string foreign = read_file(subject_path);
  foreign[18] = '\xb7';  // e_machine: AArch64.
  BOOST_TEST(contains(error_of([&] { find_blocks(dir.write("foreign", foreign)); }), "only x86-64"));
}

BOOST_AUTO_TEST_SUITE_END()
