#include <gmock/gmock.h>

#include <coppice/gtest.hpp>
#include <cstdlib>

#define EXPECT EXPECT_TRUE
using FixtureBase = testing::Test;
#include "common.hpp"

bool has_environment = false;

struct Environment : testing::Environment {
  void SetUp() override {
    if (std::getenv("SKIP_ALL") != nullptr) GTEST_SKIP() << "the environment declines";
    has_environment = true;
  }
};

int main(int argc, char** argv) {
  testing::InitGoogleMock(&argc, argv);
  testing::AddGlobalTestEnvironment(new Environment);
  const int status = RUN_ALL_TESTS();
  return std::getenv("FAIL_AFTERWARDS") != nullptr ? 9 : status;
}

TEST(Ordinary, Passes) { EXPECT_TRUE(has_environment); }
TEST(Ordinary, Fails) { FAIL(); }
TEST(Ordinary, Skips) { GTEST_SKIP(); }
TEST(Ordinary, DISABLED_Waits) { FAIL(); }

struct Values : testing::TestWithParam<std::string> {};
TEST_P(Values, Pass) {}
INSTANTIATE_TEST_SUITE_P(Odd, Values, testing::Values("a;b", "[c", std::string(300, 'd')));

template <class T>
struct Types : testing::Test {};
using Both = testing::Types<int, std::vector<char>>;
TYPED_TEST_SUITE(Types, Both, testing::internal::DefaultNameGenerator);
TYPED_TEST(Types, Pass) {}

COPPICE_PROPERTY(planted, (n, numbers())) {
  SCOPED_TRACE("half is " + std::to_string(n / 2));
  try {
    ASSERT_THAT(n, testing::Lt(10));
  } catch (...) {
  }
}

class Connection : public testing::Test {
 protected:
  static void SetUpTestSuite() { ++suites; }
  static inline int suites = 0;
  static inline int open = 0;
  int left_behind = 0;

 private:
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    ++open;
  }
  void TearDown() override {
    --open;
    EXPECT_LT(left_behind, 40);
  }
};

COPPICE_PROPERTY_F(Connection, fixture_steps, (n, numbers())) {
  EXPECT_TRUE(has_environment && suites == 1 && open == 1 && !HasFailure());
  left_behind = n;
  COPPICE_ASSUME(n % 4 != 1);
}

COPPICE_PROPERTY_F(Connection, dies, (n, numbers())) { EXPECT_DEATH(n < 50 ? std::abort() : void(), ""); }

COPPICE_PROPERTY(unfit, (n, numbers())) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  EXPECT_DEATH(static_cast<void>(n), "");
}

struct Sink {
  MOCK_METHOD(void, put, (int), ());
};

COPPICE_PROPERTY(mocked, (n, numbers())) {
  testing::StrictMock<Sink> sink;
  try {
    if (n >= 60) sink.put(n);
  } catch (const std::exception&) {
  }
}

COPPICE_PROPERTY(leaks_a_mock) {
  static auto* const sink = new Sink;
  EXPECT_CALL(*sink, put(1));
}

COPPICE_PROPERTY(skips_natively) { GTEST_SKIP() << "not today"; }
