// Properties among the cases of Catch2. add_property_test supplies the adapter.
#pragma once

#include "coppice/coppice.hpp"
#include "coppice/detail/catch2_header.hpp"
