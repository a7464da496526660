// Resolving addresses to frames, and listing the modules that they lie in.
#include "runner/binary/symbolizer.hpp"

#include <dlfcn.h>

#include "base/function_name.hpp"
#include "binary_support.hpp"

namespace {

std::string describe_frames(const std::string& program, std::uint64_t address) {
  std::string text;
  for (const Frame& frame : Symbolizer().resolve(program, address)) {
    text += frame.function + " " + frame.file + ":" + std::to_string(frame.line) + "\n";
  }
  return text;
}

}  // namespace

BOOST_AUTO_TEST_SUITE(symbolizer)

BOOST_AUTO_TEST_CASE(inlined_frames_come_first_wherever_the_debug_information_is) {
  const ScratchDir dir;
  const std::string program = dir.path("frames");
  const std::string source = fixture_path("frames.cpp");
  const auto at = [&](const char* mark) {
    return source + ":" + std::to_string(marked_line(source, mark)) + "\n";
  };
  const std::string expected = "net::(anonymous namespace)::Parser::feed " + at("feed") + "net::relay " +
                               at("relay") + "net::serve<int> " + at("serve");
  for (const std::string& compiler : installed_compilers()) {
    for (const char* level : {"-O0", "-O2"}) {
      BOOST_TEST_INFO_SCOPE(compiler << ' ' << level);
      run_ok({compiler, level, "-g", "-no-pie", "../fixtures/frames.cpp", "-o", program},
             {.cwd = fixture_path("")});
      const std::uint64_t address = std::stoull(run_ok({program}));
      BOOST_TEST(describe_frames(program, address) == expected);

      run_ok({"objcopy", "--only-keep-debug", program, program + ".debug"});
      run_ok({"objcopy", "--strip-debug", program});
      BOOST_TEST(describe_frames(program, address) == "net::serve<int> :0\n");
      run_ok({"objcopy", "--add-gnu-debuglink=" + program + ".debug", program});
      BOOST_TEST(describe_frames(program, address) == expected);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_run_time_address_resolves_through_its_module) {
  const std::vector<LoadedModule> modules = loaded_modules();
  BOOST_TEST(modules.front().path.ends_with("/unit_binary"));
  const auto address = reinterpret_cast<std::uint64_t>(dlsym(RTLD_NEXT, "subject_spin"));
  const LoadedModule* module = module_holding(modules, address);
  BOOST_TEST_REQUIRE(module == module_named(modules, subject_path));
  BOOST_TEST(describe_frames(module->path, address - module->load_bias) == "subject_spin :0\n");
  BOOST_TEST(module_holding(modules, reinterpret_cast<std::uint64_t>(&modules)) == nullptr);
}

BOOST_AUTO_TEST_CASE(what_is_unknown_has_no_frames) {
  BOOST_TEST(describe_frames(subject_path, 1).empty());
  BOOST_TEST(describe_frames(fixture_path("missing"), 1).empty());
  BOOST_TEST(describe_frames(fixture_path("frames.cpp"), 1).empty());
}

BOOST_AUTO_TEST_CASE(names_lose_their_signatures) {
  BOOST_TEST(function_name("inflate.part.0") == "inflate");
  BOOST_TEST(function_name("_ZN3net5parseIiEEvT_.cold") == "net::parse<int>");
  BOOST_TEST(function_name("_ZNK3net6Parser4nameB5cxx11Ev") == "net::Parser::name");
  BOOST_TEST(function_name("_ZN3netltIiEEbT_S1_") == "net::operator< <int>");
  BOOST_TEST(function_name("_ZNK3net6ParsercvbEv") == "net::Parser::operator bool");
  BOOST_TEST(function_name("_ZZNK3net6Parser4feedEiENKUlvE_clEv") ==
             "net::Parser::feed::{lambda()#1}::operator()");
  BOOST_TEST(function_name("_Zbroken") == "_Zbroken");
}

BOOST_AUTO_TEST_SUITE_END()
