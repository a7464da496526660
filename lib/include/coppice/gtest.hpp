// Properties among the cases of GoogleTest. add_property_test supplies the adapter.
#pragma once

#include <gtest/gtest.h>

#include "coppice/coppice.hpp"
