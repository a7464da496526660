#include <gtest/gtest.h>

#include <coppice/coppice.hpp>

COPPICE_PROPERTY(expects, (n, coppice::gen::integer(-100, 100))) {
  EXPECT_LT(n, 10) << "too high";
  ASSERT_GT(n, -20);
}
