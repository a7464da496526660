#include <coppice/coppice.hpp>

#include "probes.h"

#ifndef FROM_CORE
#error "the twins lost a usage requirement"
#endif

COPPICE_PROPERTY(libraries_are_twins, (unused, coppice::gen::boolean())) {
  (void)unused;
  COPPICE_CHECK(count_twins() == 8);
}

COPPICE_PROPERTY(no_instrument_wins, (unused, coppice::gen::boolean())) {
  (void)unused;
  COPPICE_CHECK(in_vendor() + in_vendor_base() == 0);
}
