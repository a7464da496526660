// Built with --coverage.
#include <coppice/coppice.hpp>

COPPICE_PROPERTY(counted, (n, coppice::gen::integer(0, 9))) { COPPICE_CHECK(n < 10); }
