// What BTS and breakpoints find through the real search, and how a kind is chosen.
#include <boost/test/unit_test.hpp>

#include "base/error.hpp"
#include "base/files.hpp"
#include "base/text.hpp"
#include "binary/fixtures/subject.hpp"
#include "binary/stepping_kernel.hpp"
#include "coverage/bts.hpp"
#include "coverage/hits.hpp"
#include "runner/binary/block_cache.hpp"
#include "runner/binary/elf_file.hpp"
#include "runner/binary/libraries.hpp"
#include "runner/plan/coverage_choice.hpp"
#include "search/strategy.hpp"
#include "support/support.hpp"
#include "tree/shape_graph.hpp"

using namespace coppice::detail;
using namespace coppice::test;

namespace {

using Words = std::vector<std::string>;

constexpr const char* seven_values = R"({"values":{"hex":"11031d0b17051e"}})";
constexpr const char* four_values = R"({"values":{"hex":"11031d0b000000"}})";

struct Ran : RunResult {
  Json said;

  void expect(int wanted, const Words& parts = {}) const {
    BOOST_TEST_REQUIRE(status == wanted, output);
    for (const std::string& part : parts) BOOST_TEST(contains(output, part), part << " is not in " << output);
  }

  void expect_failure(const std::string& kind, const std::string& input) const {
    expect(1);
    const Json& failure = said.at("failures").items().at(0);
    BOOST_TEST(failure.at("kind").text() == kind);
    BOOST_TEST(failure.at("input").compact() == input);
    BOOST_TEST_MESSAGE(input << " after " << failure.at("found_after_executions").as_uint());
  }
};

Ran check(const std::string& property, const std::string& kind, const std::string& runs = "2000000",
          RunOptions options = {}) {
  const ScratchDir dir;
  const RunResult result =
      run({runner_path(), "run", PREBUILT_PROPS, "--property", property, "--coverage", kind, "--runs", runs,
           "--seed", "1", "--db", "none", "--json", dir.path("report")},
          options);
  const std::vector<Json> properties = Json::parse(dir.read("report")).at("properties").items();
  return {result, properties.empty() ? Json() : properties[0]};
}

// The test binary, as if add_property_test had named other libraries.
struct Chosen {
  Chosen(const std::string& kind, const Words& libraries, const Words& no_instrument = {},
         bool will_search = true) {
    TestBinary binary = TestBinary::load(PREBUILT_PROPS);
    binary.settings = Settings(Json::object(
        {{"uninstrumented", Json::array_of(libraries)}, {"no_instrument", Json::array_of(no_instrument)}}));
    choice = choose_coverage(kind, binary, options, will_search);
    modules = options.binary_coverage.modules;
  }

  bool watches(std::string_view function) const {
    for (const WatchedModule& module : modules) {
      const ElfFile file(module.path);
      for (const FunctionSymbol& symbol : file.functions()) {
        if (symbol.name == function && std::ranges::binary_search(module.blocks, symbol.range.begin))
          return true;
      }
    }
    return false;
  }

  SessionOptions options;
  CoverageChoice choice;
  std::vector<WatchedModule> modules;
};

// Fails on four exact values.
class LockExecutor final : public Executor {
 public:
  explicit LockExecutor(CoverageSource& source) : source_(source) {}

  Verdict execute(Node& input, bool /*is_new*/) override {
    std::uint8_t values[7] = {};
    for (std::size_t i = 0; i < 4; ++i) values[i] = static_cast<std::uint8_t>(input.items[i].bits);
    hits.clear();
    source_.begin();
    const int depth = subject_lock(values);
    source_.end();
    return depth < 4 ? Verdict::passed : Verdict::failed;
  }
  bool wants_pause() override { return false; }
  std::uint32_t aim_of(std::uint32_t /*slot*/) override { return 0; }

 private:
  CoverageSource& source_;
};

bool search_opens_lock(CoverageSource& source) {
  Domain value;
  value.kind = Kind::integer;
  value.width = 8;
  value.high = 31;
  ShapeGraph graph;
  Shape& root = graph.add({});
  root.parts.assign(4, &graph.add(value));
  BOOST_TEST_REQUIRE(graph.finish());

  LockExecutor executor(source);
  SearchOptions options;
  options.seed = 1;
  options.compiler_coverage = false;
  Search search(root, executor, options);
  const std::unique_ptr<Strategy> strategy = make_strategy("default", search);
  while (!search.paused() && search.executions() < 30'000) strategy->step();
  BOOST_TEST_MESSAGE("the search ended after " << search.executions());
  return search.take_failure().has_value();
}

}  // namespace

BOOST_AUTO_TEST_CASE(breakpoints_find_seven_exact_values_and_none_does_not) {
  const Ran guided = check("shared_seven", "breakpoints");
  guided.expect_failure("check", seven_values);
  BOOST_TEST(guided.said.at("coverage").text() == "breakpoints");
  check("shared_seven", "none").expect(0);
}

BOOST_AUTO_TEST_CASE(stepped_bts_records_find_four_exact_values) {
  SteppingKernel kernel;
  Bts bts(std::vector{find_blocks(SHARED_VENDOR)}, kernel, 1 << 16);
  BOOST_TEST(search_opens_lock(bts));
  CoverageSource none;
  BOOST_TEST(!search_opens_lock(none));
}

BOOST_AUTO_TEST_CASE(guidance_reaches_more_of_zlib_and_leaves_its_results_alone) {
  const TestBinary binary = TestBinary::load(PREBUILT_PROPS);
  SessionOptions options = Chosen("auto", {"z"}).options;
  options.binary_coverage.kind = "breakpoints";
  options.compiler_coverage = false;
  const auto blocks_reached = [&](const char* strategy) {
    options.strategy = strategy;
    Observer silent;
    Symbols addresses_only;
    SearchPlan plan;
    plan.seed = 1;
    plan.runs = 100'000;
    const SearchResult result =
        Session(binary, binary.property("zlib_agrees"), options, silent, addresses_only).search(plan);
    BOOST_TEST((result.failures.empty() && result.executions == plan.runs));
    BOOST_TEST_MESSAGE(strategy << " reached " << result.coverage << " blocks");
    return result.coverage;
  };
  BOOST_TEST(blocks_reached("default") > blocks_reached("random"));
}

BOOST_AUTO_TEST_CASE(operands_of_a_prebuilt_library_reach_the_search) {
  check("password", "breakpoints").expect_failure("check", R"({"text":"secret"})");
}

BOOST_AUTO_TEST_CASE(threads_exceptions_and_crashes_are_found_and_shrunk) {
  check("on_a_thread", "breakpoints", "100000").expect_failure("check", four_values);
  check("throws", "breakpoints", "100000").expect_failure("exception", four_values);
  const Ran crash = check("crashes", "breakpoints", "100000");
  BOOST_TEST_REQUIRE(crash.status == 1, crash.output);
  BOOST_TEST(crash.said.at("failures").items().at(0).at("input").compact() == four_values);
  crash.expect(1, {"SEGV", "subject_read"});
}

BOOST_AUTO_TEST_CASE(auto_fills_the_gaps_and_says_so) {
  for (const char* property : {"shared_seven", "static_seven"}) {
    const Ran ran = check(property, "auto");
    ran.expect_failure("check", seven_values);
    ran.expect(1, {"Coverage: pc-guard, and ", " for libstatic_vendor.a, libshared_vendor.so, libz.so.1"});
    BOOST_TEST(ran.said.at("coverage").text() ==
               (bts_unavailable() ? "pc-guard+breakpoints" : "pc-guard+bts"));
    BOOST_TEST(!contains(ran.output, "gives no coverage"));
  }
}

BOOST_AUTO_TEST_CASE(a_library_without_coverage_gets_a_warning_with_the_fix) {
  check("shared_seven", "pc-guard", "100")
      .expect(0, {"libshared_vendor.so gives no coverage", "NO_INSTRUMENT"});
}

BOOST_AUTO_TEST_CASE(auto_steps_aside_where_a_named_kind_is_an_error) {
  const RunOptions deaf{.env = {{"DEAF_THREAD", "1"}}};
  check("shared_seven", "breakpoints", "100", deaf).expect(2, {"blocks SIGTRAP", "Start it later"});
  const std::optional<std::string> no_bts = bts_unavailable();
  BOOST_TEST_WARN(no_bts.has_value(), "BTS works here, so its refusal is not tested");
  if (!no_bts) return;
  check("shared_seven", "bts", "100").expect(2, {*no_bts});
  const Ran ran = check("shared_seven", "auto", "100", deaf);
  ran.expect(0, {"blocks SIGTRAP", "libshared_vendor.so gives no coverage"});
  BOOST_TEST(ran.said.at("coverage").text() == "pc-guard");
}

BOOST_AUTO_TEST_CASE(only_a_named_kind_watches_no_instrument_libraries) {
  const Words both{SHARED_VENDOR, STATIC_VENDOR};
  BOOST_TEST(Chosen("auto", {}, both).choice.kind == "pc-guard");
  BOOST_TEST(Chosen("auto", {"static_vendor"}).watches("static_lock"));
  BOOST_TEST(!Chosen("auto", {"another"}, both).watches("static_lock"));
  const Chosen named("breakpoints", {}, both);
  BOOST_TEST((named.watches("static_lock") && named.watches("subject_lock")));
  BOOST_TEST(!named.options.compiler_coverage);
}

BOOST_AUTO_TEST_CASE(nothing_is_disassembled_without_a_search) {
  for (const char* kind : {"auto", "breakpoints"}) BOOST_TEST(Chosen(kind, {"z"}, {}, false).modules.empty());
}

BOOST_AUTO_TEST_CASE(libraries_are_located_by_link_or_by_name) {
  const ScratchDir dir;
  const std::string real = dir.write("libpng16.so.16.3", "");
  run_ok({"ln", "-s", real, dir.path("libpng.so")});
  Words places;
  for (const Library& library : locate_libraries(
           {"png", dir.path("libpng.so"), "pthread", "/lib/libm.so", "/lib/libm.a", "/lib/libx.so.2", "y"},
           {real, "/lib/libm.so.6"})) {
    places.push_back(concat(
        std::array{"shared ", "linked ", "absent "}[static_cast<std::size_t>(library.place)], library.file));
  }
  BOOST_TEST(places == (Words{"shared " + real, "shared /lib/libm.so.6", "linked /lib/libm.a",
                              "absent /lib/libx.so.2", "linked y"}),
             boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(kept_blocks_are_never_stale_or_damaged) {
  const ScratchDir dir;
  const std::string module = dir.write("module", read_file(SHARED_VENDOR));
  const auto blocks = [&] { return cached_blocks(module, {}, dir.path("kept")).blocks; };
  const std::vector<std::uint64_t> expected = find_blocks(module).blocks;
  BOOST_TEST((blocks() == expected && blocks() == expected));

  const std::string file = "kept/" + names_in_folder(dir.path("kept")).at(0);
  std::string text = dir.read(file);
  text[text.find(R"("blocks":")") + 14] = '7';
  dir.write(file, text);
  BOOST_TEST((blocks() == expected));
  BOOST_TEST((cached_blocks(module, {}, module + "/no folder").blocks == expected));

  dir.write("module", "no longer a library");
  BOOST_CHECK_THROW(blocks(), Error);
}

BOOST_AUTO_TEST_CASE(the_doctor_reports_the_machine_and_the_repository) {
  const ScratchDir dir;
  const auto doctor = [&] { return Ran{run({runner_path(), "doctor"}, {.cwd = dir.path()}), {}}; };
  doctor().expect(0, {"breakpoints", bts_unavailable().value_or("bts"), "no repository", "No test binary"});

  dir.write("build/CMakeCache.txt", "");
  dir.write("build/coppice-tests.txt", PREBUILT_PROPS "\n");
  GitRepo(dir.path()).commit("Start");
  doctor().expect(0, {"main", "none yet", "prebuilt_props", "libshared_vendor.so"});
}
