// What both compilers say: nothing about correct code, and the remedy first about a common mistake.
#include <boost/test/unit_test.hpp>

#include "support/support.hpp"

namespace {

using namespace coppice::test;

struct Mistake {
  const char* code;
  const char* remedy;
};

constexpr const char* declarations = R"(
#include <coppice/coppice.hpp>
#include <coppice/machine.hpp>
namespace gen = coppice::gen;
class Plain { int x; };
struct Base { int x; };
struct Child : Base { int y; };
struct Bits { unsigned low : 3; };
struct Either { int tag; union { int a; char b; }; };
enum class Far { near, far = 1 << 20 };
struct Holder { Far far; };
enum class Mode { on, off };
struct Outer { Mode mode; std::vector<Plain> inner; int count; };
COPPICE_DERIVE(Outer, mode, inner, count)
)";

constexpr Mistake mistakes[] = {
    {"COPPICE_PROPERTY(p, (x, gen::any<Plain>())) {}", "Add COPPICE_DERIVE(Type, members...)"},
    {"auto g = gen::any<Child>();", "cannot see the members"},
    {"auto g = gen::any<Bits>();", "cannot see the members"},
    {"auto g = gen::any<Either>();", "cannot see the members"},
    {"auto g = gen::record<Outer>();", "Give it a gen::field"},
    {"COPPICE_DERIVE(Mode, on, off)", "use COPPICE_DERIVE_ENUM for an enum"},
    {"COPPICE_PROPERTY(p, (x, 5)) {}", "Wrap a plain value in gen::just"},
    {"auto g = gen::map(gen::string(), [](int x) { return x; });", "Change its parameter"},
    {"auto g = gen::field(&Outer::count, gen::map(gen::boolean(), [](bool) { return Plain(); }));",
     "Return the wanted type"},
    {"auto g = gen::map(gen::boolean(), [](bool b) { return gen::just(b); });", "Use gen::bind instead"},
    {"auto g = gen::bind(gen::boolean(), [](bool b) { return b; });", "Use gen::map to return a value"},
    {"void f(coppice::Machine& m) { m.rule(\"r\").does([](int) {}); }", "Give it one parameter for each"},
};

std::string first_error(const std::string& output) {
  const std::size_t start = output.find("error: ");
  if (start == std::string::npos) return "";
  const std::size_t line = output.rfind('\n', start) + 1;
  return output.substr(line, output.find('\n', start) - line);
}

void check_compiler(const std::string& compiler) {
  const std::string headers = "-I" + source_dir() + "/lib/include";
  const RunResult strict =
      run({compiler, "-std=c++20", headers, "-fsyntax-only", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow",
           "-Wconversion", "-D_GLIBCXX_DEBUG", source_dir() + "/tests/generators/surface_props.cpp"});
  BOOST_TEST((strict.status == 0 && strict.output.empty()), strict.output);

  // Both compilers take header.gch for -include header, which makes each mistake cheap.
  const ScratchDir scratch;
  const std::string header = scratch.write("declarations.hpp", declarations);
  run_ok({compiler, "-std=c++20", headers, "-x", "c++-header", header, "-o", header + ".gch"});
  // As from an installation, where the headers are the system's.
  const std::string far =
      scratch.write("far.cpp", std::string(declarations) + "auto g = gen::any<Holder>();");
  const RunResult refused =
      run({compiler, "-std=c++20", "-isystem", headers.substr(2), "-fsyntax-only", far});
  BOOST_TEST(contains(first_error(refused.output), "Add COPPICE_DERIVE_ENUM(Type, enumerators...)"),
             refused.output);
  for (const Mistake& mistake : mistakes) {
    const RunResult result = run({compiler, "-std=c++20", headers, "-fsyntax-only", "-Wfatal-errors",
                                  "-include", header, scratch.write("mistake.cpp", mistake.code)});
    BOOST_TEST(contains(first_error(result.output), mistake.remedy), mistake.code << " gave:\n"
                                                                                  << result.output);
  }
}

boost::unit_test::precondition installed(const std::string& compiler) {
  return boost::unit_test::precondition([compiler](boost::unit_test::test_unit_id) {
    boost::test_tools::assertion_result found(!compiler.ends_with("-NOTFOUND"));
    found.message() << "this compiler is not installed";
    return found;
  });
}

}  // namespace

BOOST_AUTO_TEST_SUITE(compilers)
BOOST_AUTO_TEST_CASE(gcc, *installed(GCC_PATH)) { check_compiler(GCC_PATH); }
BOOST_AUTO_TEST_CASE(clang, *installed(CLANG_PATH)) { check_compiler(CLANG_PATH); }
BOOST_AUTO_TEST_SUITE_END()
