#include "adapter/unadapted.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "worker/frameworks.hpp"

namespace coppice::detail {

// A function that each framework's assertions need.
[[gnu::weak]] void of_boost_test() asm("_ZN5boost9unit_test9framework16test_in_progressEv");
[[gnu::weak]] void of_googletest() asm("_ZN7testing8UnitTest11GetInstanceEv");
[[gnu::weak]] void of_catch2() asm("_ZN5Catch24translateActiveExceptionB5cxx11Ev");
[[gnu::weak]] void of_doctest() asm("_ZN7doctest17getContextOptionsEv");

void refuse_unadapted_frameworks() {
  const auto refuse = [](void (*function)(), std::string_view name, std::string_view option) {
    if (function == nullptr || has_framework(option)) return;
    throw Error(concat("this test links ", name, ", whose assertions would not count in a property; give ",
                       "add_property_test the option ", option));
  };
  refuse(of_boost_test, "Boost.Test", "BOOST_TEST");
  refuse(of_googletest, "GoogleTest", "GOOGLETEST");
  if (!frameworks().empty()) return;  // These two are never silent, and a library may carry its own cases.
  refuse(of_catch2, "Catch2", "CATCH2");
  refuse(of_doctest, "doctest", "DOCTEST");
}

}  // namespace coppice::detail
