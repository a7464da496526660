#include <gmock/gmock.h>

#include <boost/test/unit_test.hpp>
#include <coppice/coppice.hpp>
#include <future>

static coppice::Gen<int> numbers() { return coppice::gen::integer(0, 1000); }

COPPICE_PROPERTY(swallowed, (n, numbers())) {
  std::async(std::launch::async, [n] { BOOST_REQUIRE(n < 10); }).wait();
}

COPPICE_PROPERTY(mocked, (n, numbers())) {
  testing::MockFunction<void()> function;
  EXPECT_CALL(function, Call());
  if (n < 20) function.Call();
}
