// The laws that every generator obeys: its values are in range when generated, mutated and shrunk, and come
// back exactly from storage.
#pragma once

#include <functional>

#include "generators/values.hpp"

struct Expectations {
  std::size_t distinct = 20;  // At least so many values turn up.
  bool inverts = true;        // A stored value leads back to a tree without a hint.
};

void check_laws(const coppice::detail::Spec& generator,
                const std::function<bool(const coppice::detail::Node&)>& in_range, Expectations expectations);

template <class T, class InRange>
void laws(const Gen<T>& generator, InRange in_range, Expectations expectations = {}) {
  using namespace coppice::detail;
  check_laws(
      Access::spec(generator), [&](const Node& tree) { return in_range(Access::build(generator, tree)); },
      expectations);
}

// The stored form of the value that shrinking ends at when every value fails.
std::string simplest_form(const coppice::detail::Spec& generator);

template <class T>
std::string simplest_form(const Gen<T>& generator) {
  return simplest_form(coppice::detail::Access::spec(generator));
}
