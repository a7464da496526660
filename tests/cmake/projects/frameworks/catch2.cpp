#include <coppice/catch2.hpp>

#define EXPECT CHECK
struct FixtureBase {};
#include "common.hpp"

TEST_CASE("ordinary passes, [with] \"marks\"", "[quick]") {
  SECTION("a section") { CHECK(GENERATE(1, 2) > 0); }
}
TEST_CASE("on_a_thread") {}
TEST_CASE("ordinary fails") { FAIL(); }
TEST_CASE("ordinary hides", "[.]") { FAIL(); }
TEMPLATE_TEST_CASE("ordinary types", "", int, long) { CHECK(sizeof(TestType) > 1); }

COPPICE_PROPERTY(planted, (n, numbers())) {
  INFO("half is " << n / 2);
  CHECK_NOFAIL(n < 0);
  COPPICE_ASSUME(n % 4 != 1);
  REQUIRE(n < 10);
}

COPPICE_PROPERTY(unfit, (n, numbers())) {
  SECTION("first") { CHECK(n >= 0); }
  SECTION("second") { FAIL(); }
}

COPPICE_PROPERTY(generates, (n, numbers())) {
  if (n > 500) CHECK(GENERATE(1, 2) == 1);
}
