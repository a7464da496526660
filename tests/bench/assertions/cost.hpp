// The includer defines ASSERTION and ORDINARY_CASE.
#pragma once

#include <coppice/coppice.hpp>

constexpr int repeats = 5'000'000;  // As many as `measure` gives a property.
inline volatile int other = -1;

COPPICE_PROPERTY(plain, (n, coppice::gen::integer(0, 1'000'000'000))) { COPPICE_CHECK(n != other); }

COPPICE_PROPERTY(asserts, (n, coppice::gen::integer(0, 1'000'000'000))) {
  const int unlike = other;
  ASSERTION(n, unlike);
}

ORDINARY_CASE {
  for (int n = 0; n < repeats; ++n) {
    const int unlike = other;
    ASSERTION(n, unlike);
  }
}
