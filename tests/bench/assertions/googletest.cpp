#include <coppice/gtest.hpp>

#define ASSERTION(a, b) EXPECT_NE(a, b)
#define ORDINARY_CASE TEST(Cost, ordinary)
#include "cost.hpp"
