// Properties in a Boost.Test module. add_property_test supplies the adapter.
// Include this after the module's own Boost.Test header, whether that is the linked or the header-only one.
#pragma once

#include <boost/test/unit_test.hpp>

#include "coppice/coppice.hpp"

// COPPICE_BOOST_PROPERTY(name, (argument, generator)...) { body }
// A property whose case has the suite and the decorators of the place where it stands. In a
// BOOST_FIXTURE_TEST_SUITE, each input gets a fresh fixture, whose members are in scope.
#define COPPICE_BOOST_PROPERTY(name, ...) \
  COPPICE_BOOST_FIXTURE_PROPERTY(name, BOOST_AUTO_TEST_CASE_FIXTURE, __VA_ARGS__)

// The same with a fixture of its own, as BOOST_FIXTURE_TEST_CASE has.
#define COPPICE_BOOST_FIXTURE_PROPERTY(name, Fixture, ...)    \
  namespace name##_coppice {                                  \
    COPPICE_DETAIL_FIXTURE_CASE(#name, Fixture, __VA_ARGS__)  \
    BOOST_AUTO_TU_REGISTRAR(name)                             \
    (::coppice::detail::make_boost_case(coppice_property),    \
     ::boost::unit_test::decorator::collector_t::instance()); \
  }                                                           \
  void name##_coppice::CoppiceCase::coppice_body(COPPICE_DETAIL_PARAMETERS(__VA_ARGS__))

namespace coppice::detail {

::boost::unit_test::test_case* make_boost_case(const Property& property);  // Boost owns the result.

}  // namespace coppice::detail
