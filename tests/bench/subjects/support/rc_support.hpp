// Generator shorthands and the RapidCheck entry point.
#pragma once

#include <rapidcheck.h>

#include <cstdint>
#include <string>
#include <vector>

#include "probe.hpp"

namespace gen = rc::gen;
using rc::Gen;

// RapidCheck's own distribution: the number of random bits grows with the size.
template <class T>
Gen<T> any() {
  return gen::arbitrary<T>();
}

// Uniform over min..max at every size.
template <class T = std::uint8_t>
Gen<T> range(int min, int max) {
  return gen::cast<T>(gen::resize(rc::kNominalSize, gen::inRange(min, max + 1)));
}

// A container whose longest length grows to `max` as the size grows to 100.
template <class Container, class T>
Gen<Container> sized(int max, Gen<T> element) {
  return gen::withSize([=](int size) {
    return gen::resize((size * max + 99) / 100, gen::container<Container>(gen::resize(size, element)));
  });
}
template <class T>
Gen<std::vector<T>> list(int max, Gen<T> element) {
  return sized<std::vector<T>>(max, element);
}
inline Gen<std::string> text(int max) { return sized<std::string>(max, gen::character<char>()); }

// An aggregate built from its fields, optionally wrapped in the variant `As`.
template <class T, class As = T, class... Fields>
Gen<As> make(Gen<Fields>... fields) {
  if constexpr (sizeof...(Fields) == 0)
    return gen::just(As{T{}});
  else
    return gen::apply([](Fields... values) { return As(T{std::move(values)...}); }, fields...);
}

// The seed and max_success come from RC_PARAMS. The run stops before shrinking.
template <class Input>
int run_rapidcheck(const Gen<Input>& inputs) {
  probe::start();
  rc::check([&] { probe::test(*inputs); });
  return 1;
}
