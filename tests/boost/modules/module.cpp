// A Boost.Test module whose properties are meant to fail. It is built twice: linked, and header-only.
#define BOOST_TEST_MODULE subject
#ifdef HEADER_ONLY
#include <boost/test/included/unit_test.hpp>
#else
#include <boost/test/unit_test.hpp>
#endif

#include <coppice/boost_test.hpp>
#include <csignal>
#include <cstdlib>
#include <string>

namespace utf = boost::unit_test;

namespace {

coppice::Gen<int> numbers() { return coppice::gen::integer(0, 1000); }

bool global_ready = false;
bool suite_ready = false;
int open_fixtures = 0;

struct Global {
  Global() {
    BOOST_CHECK_MESSAGE(std::getenv("BREAK_FIXTURE") == nullptr, "the global fixture is broken");
    global_ready = true;
  }
};

struct Counter {
  void setup() { ++open_fixtures; }
  void teardown() { --open_fixtures; }

  int uses = 0;
};

struct Tidy {
  ~Tidy() { BOOST_CHECK_LT(left_behind, 40); }

  int left_behind = 0;
};

void prepare_suite() { suite_ready = true; }

}  // namespace

BOOST_TEST_GLOBAL_FIXTURE(Global);

BOOST_AUTO_TEST_CASE(ordinary_passes, *utf::label("quick")) { BOOST_TEST(global_ready); }
BOOST_AUTO_TEST_CASE(ordinary_disabled, *utf::disabled()) { BOOST_FAIL("it ran"); }

BOOST_AUTO_TEST_SUITE(failing)

BOOST_AUTO_TEST_CASE(ordinary_fails) { BOOST_ERROR("as intended"); }

COPPICE_BOOST_PROPERTY(check, (n, numbers())) {
  BOOST_TEST_MESSAGE("trying " << n);
  BOOST_TEST_CONTEXT("half is " << n / 2) { BOOST_TEST(n < 10); }
  BOOST_CHECK_MESSAGE(n < 10, "a second failure");
}

COPPICE_BOOST_PROPERTY(require, (n, numbers())) {
  BOOST_REQUIRE_LT(n, 20);
  if (n >= 20) std::abort();
}

COPPICE_BOOST_PROPERTY(segfault, (n, numbers())) {
  if (n >= 30) std::raise(SIGSEGV);
}

COPPICE_BOOST_FIXTURE_PROPERTY(untidy, Tidy, (n, numbers())) { left_behind = n; }

COPPICE_BOOST_PROPERTY(wordless, (n, numbers())) { BOOST_CHECK_MESSAGE(n < 50, ""); }

COPPICE_BOOST_PROPERTY(markup, (text, coppice::gen::just("]]><&"))) { BOOST_TEST(text.empty()); }

BOOST_AUTO_TEST_SUITE_END()

COPPICE_PROPERTY(plain, (n, numbers())) { BOOST_TEST(n < 60); }

BOOST_TEST_DECORATOR(*utf::disabled())
COPPICE_BOOST_PROPERTY(parked) { BOOST_FAIL("it ran"); }

bool never(utf::test_unit_id) { return false; }

BOOST_TEST_DECORATOR(*utf::precondition(never))
COPPICE_BOOST_PROPERTY(declined) { BOOST_FAIL("it ran"); }

BOOST_AUTO_TEST_CASE(ordinary_declined, *utf::precondition(never)) { BOOST_FAIL("it ran"); }

BOOST_FIXTURE_TEST_SUITE(outer, Counter, *utf::fixture(&prepare_suite))
BOOST_AUTO_TEST_SUITE(inner)

BOOST_TEST_DECORATOR(*utf::tolerance(0.01))
COPPICE_BOOST_PROPERTY(fixtures, (n, numbers())) {
  BOOST_TEST(global_ready);
  BOOST_TEST(suite_ready);
  BOOST_TEST(open_fixtures == 1);
  BOOST_TEST(++uses == 1);
  BOOST_TEST(100.0 == 100.1);
  BOOST_WARN(n < 0);
  COPPICE_ASSUME(n % 4 != 1);

  const utf::master_test_suite_t& master = utf::framework::master_test_suite();
  BOOST_TEST(std::string(master.argv[master.argc - 1]) != "--object");
}

BOOST_AUTO_TEST_SUITE_END()
BOOST_AUTO_TEST_SUITE_END()
