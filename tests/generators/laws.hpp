// The laws that every generator obeys: its values are in range when generated, mutated and shrunk, and come
// back exactly from storage.
#pragma once

#include <boost/test/unit_test.hpp>
#include <functional>

#include "generators/values.hpp"
#include "tree/nodes.hpp"

struct Expectations {
  std::size_t distinct = 20;  // At least so many values turn up.
  bool inverts = true;        // A stored value leads back to a tree without a hint.
};

void check_laws(const coppice::detail::Spec& generator,
                const std::function<bool(const coppice::detail::Node&)>& in_range, Expectations expectations);

inline constexpr auto anything = [](const auto&) { return true; };

template <class T, class InRange>
void laws(const Gen<T>& generator, InRange in_range, Expectations expectations = {}) {
  using namespace coppice::detail;
  check_laws(
      Access::spec(generator), [&](const Node& tree) { return in_range(Access::build(generator, tree)); },
      expectations);
}

// Both directions, which for a float or a variant's index says more than == would.
template <class T>
void check_form(const T& value, const std::string& text) {
  BOOST_TEST(stored_form(value) == text);
  using namespace coppice::detail;
  const ScratchScope scratch;
  Reading reading;
  BOOST_TEST(same_tree(read_value_json(type_spec<T>(), Json::parse(text), "x", reading), write_value(value)),
             text);
}

// The stored form of the value that shrinking ends at from each of many that fail, or all of them if they
// differ.
std::string minima_of(const coppice::detail::Spec& generator,
                      const std::function<bool(const coppice::detail::Node&)>& fails);

template <class T, class Fails>
std::string minima(const Gen<T>& generator, Fails fails) {
  using namespace coppice::detail;
  return minima_of(Access::spec(generator),
                   [&](const Node& tree) { return fails(Access::build(generator, tree)); });
}

// The stored form of the value that shrinking ends at when every value fails.
std::string simplest_form(const coppice::detail::Spec& generator);

template <class T>
std::string simplest_form(const Gen<T>& generator) {
  return simplest_form(coppice::detail::Access::spec(generator));
}
