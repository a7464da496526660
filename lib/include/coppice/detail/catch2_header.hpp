// Includes the Catch2 that the test uses: the header that add_property_test saw in its sources, or else a
// copy that the project keeps, or else an installed one.
#pragma once

#if defined(COPPICE_DETAIL_CATCH2_HEADER)
#include COPPICE_DETAIL_CATCH2_HEADER
#elif __has_include(<catch.hpp>)
#include <catch.hpp>
#elif __has_include(<catch2/catch_test_macros.hpp>)
#include <catch2/catch_test_macros.hpp>
#else
#include <catch2/catch.hpp>
#endif
