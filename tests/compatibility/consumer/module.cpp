// Properties in a Boost.Test module.
#define BOOST_TEST_MODULE module
#include <boost/test/unit_test.hpp>
#include <coppice/boost_test.hpp>

struct Counter {
  int count = 0;
};

BOOST_AUTO_TEST_CASE(ordinary) { BOOST_TEST(Counter().count == 0); }

COPPICE_BOOST_PROPERTY(in_range, (n, coppice::gen::integer(1, 9))) { BOOST_TEST(n >= 1); }

COPPICE_BOOST_FIXTURE_PROPERTY(starts_afresh, Counter, (n, coppice::gen::integer(1, 9))) {
  count += n;
  BOOST_TEST(count == n);
}
