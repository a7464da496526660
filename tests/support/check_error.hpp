// CHECK_ERROR(expression, part): the expression throws Error, and `part` is in its message.
#pragma once

#include <boost/test/unit_test.hpp>
#include <string>

#include "base/error.hpp"
#include "support/support.hpp"

namespace coppice::test {

template <class Action>
std::string error_message_of(Action action) {
  try {
    action();
  } catch (const detail::Error& error) {
    return error.what();
  }
  return "(nothing was thrown)";
}

}  // namespace coppice::test

#define CHECK_ERROR(expression, part)                                                                     \
  do {                                                                                                    \
    const std::string thrown = coppice::test::error_message_of([&] { static_cast<void>(expression); });   \
    BOOST_CHECK_MESSAGE(coppice::test::contains(thrown, part), "no \"" << (part) << "\" in: " << thrown); \
  } while (false)
