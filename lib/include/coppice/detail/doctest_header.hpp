// Includes the doctest that the test uses: the header that add_property_test saw in its sources, or else a
// copy that the project keeps, or else an installed one.
#pragma once

#if defined(DOCTEST_LIBRARY_INCLUDED)
#elif defined(COPPICE_DETAIL_DOCTEST_HEADER)
#include COPPICE_DETAIL_DOCTEST_HEADER
#elif __has_include(<doctest.h>)
#include <doctest.h>
#else
#include <doctest/doctest.h>
#endif
