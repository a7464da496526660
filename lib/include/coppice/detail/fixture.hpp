// Gives each input a fixture of its own, by the rules of the framework that the fixture was written for.
// No framework's header need have been included.
#pragma once

#include "coppice/detail/framework.hpp"
#include "coppice/lifecycle.hpp"

namespace coppice::detail {

template <class Step>
bool completes(Step step) {
  return completes([](void* erased) { (*static_cast<Step*>(erased))(); }, &step);
}

template <class Fixture>
struct WithFixture : Fixture {
  static void coppice_set_up_suite() {}

  // Only Boost.Test calls setup() and teardown(). It would skip the second after an exception, but here more
  // inputs follow.
  template <class Body>
  static void coppice_surround(Fixture& fixture, Body body) {
    static const bool is_boosts = has_framework("BOOST_TEST");
    if (is_boosts) tidy_frameworks();
    if constexpr (requires { fixture.setup(); }) {
      if (is_boosts && !completes([&] { fixture.setup(); })) return;
    }
    completes(body);
    if constexpr (requires { fixture.teardown(); }) {
      if (is_boosts) fixture.teardown();
    }
  }
};

template <class Fixture>
concept GoogleTestFixture = requires {
  Fixture::HasNonfatalFailure();
};

// A fixture may make these private, but they are protected in testing::Test.
template <class Test>
struct GoogleTestSteps : Test {
  static void set_up(Test& test) { (test.*&GoogleTestSteps::SetUp)(); }
  static void tear_down(Test& test) { (test.*&GoogleTestSteps::TearDown)(); }
};

template <GoogleTestFixture Fixture>
struct WithFixture<Fixture> : Fixture {
  void TestBody() override {}

  static void coppice_set_up_suite() {
    Fixture::SetUpTestSuite();
    if constexpr (requires { Fixture::SetUpTestCase(); }) Fixture::SetUpTestCase();
    static const Hook teardown(Hook::Moment::teardown, [] {
      Fixture::TearDownTestSuite();
      if constexpr (requires { Fixture::TearDownTestCase(); }) Fixture::TearDownTestCase();
    });
  }

  template <class Body>
  static void coppice_surround(Fixture& fixture, Body body) {
    using Steps = GoogleTestSteps<typename Fixture::Test>;
    const auto goes_on = [] { return !Fixture::HasFatalFailure() && !Fixture::IsSkipped(); };
    if (!goes_on()) return;
    if (completes([&] { Steps::set_up(fixture); }) && goes_on()) {
      if (!Fixture::HasFailure()) tidy_frameworks();  // The fixture may have chosen a style of death test.
      completes(body);
    }
    Steps::tear_down(fixture);
  }
};

constexpr unsigned long largest_fixture_on_stack = 64 << 10;

template <class Case, class... Arguments>
void run_in_fixture(Arguments&&... arguments) {
  const auto run = [&](Case& fixture) {
    Case::coppice_surround(fixture, [&] { fixture.coppice_body(static_cast<Arguments&&>(arguments)...); });
  };
  if constexpr (sizeof(Case) <= largest_fixture_on_stack) {
    Case fixture = Case();
    run(fixture);
  } else {
    const struct Owner {
      Case* fixture = new Case();
      ~Owner() { delete fixture; }
    } owner;
    run(*owner.fixture);
  }
}

}  // namespace coppice::detail
