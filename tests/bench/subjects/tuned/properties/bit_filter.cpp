#include "../bit_filter.hpp"

#include "property_support.hpp"

using namespace subjects::bit_filter;

COPPICE_DERIVE(Input, words)

COPPICE_PROPERTY(bit_filter, (input, gen::any<Input>())) { COPPICE_CHECK(holds(input, planted)); }
