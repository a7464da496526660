#include <coppice/catch2.hpp>

#define ASSERTION(a, b) CHECK((a) != (b))
#define ORDINARY_CASE TEST_CASE("ordinary")
#include "cost.hpp"
