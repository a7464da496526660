// On other architectures, both kinds of binary coverage compile and say why they cannot work.
#include <boost/test/unit_test.hpp>

#include "base/error.hpp"
#include "coverage/breakpoints.hpp"
#include "coverage/bts.hpp"
#include "support/support.hpp"

using namespace coppice::detail;

BOOST_AUTO_TEST_CASE(binary_coverage_needs_x86_64) {
  BOOST_TEST(coppice::test::contains(breakpoints_unavailable().value(), "x86-64"));
  BOOST_TEST(coppice::test::contains(bts_unavailable().value(), "x86-64"));
  BOOST_CHECK_THROW(Breakpoints(std::span<const WatchedModule>{}), Error);
  BOOST_CHECK_THROW(Bts(std::span<const WatchedModule>{}), Error);
}
