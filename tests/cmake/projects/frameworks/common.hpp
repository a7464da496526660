// The same properties for each framework, which defines EXPECT and FixtureBase first.
#pragma once

#include <coppice/coppice.hpp>
#include <map>
#include <thread>

namespace gen = coppice::gen;

inline coppice::Gen<int> numbers() { return gen::integer(0, 1000); }

struct Counter : FixtureBase {
  int uses = 0;
};

COPPICE_PROPERTY_F(Counter, fresh_fixture, (n, numbers())) {
  EXPECT(++uses == 1);
  COPPICE_ASSUME(n % 4 != 1);
}

COPPICE_SETTINGS(wraps, .input_timeout = "1m", .budget = "5m", .jobs = 1)
COPPICE_TYPED_PROPERTY(wraps, (unsigned char, std::common_type_t<int, long>), (n, gen::integer<T>(0, 200))) {
  EXPECT(static_cast<T>(n * 2) >= n);
}

COPPICE_PROPERTY(on_a_thread, (n, numbers())) {
  std::thread([n] { EXPECT(n < 30); }).join();
}

COPPICE_PROPERTY(skips) { COPPICE_SKIP("needs a quantum computer"); }

COPPICE_PROPERTY(fails_and_skips) {
  EXPECT(1 == 2);
  COPPICE_SKIP("too late");
}
