#include <coppice/check.hpp>
#include <coppice/property.hpp>

#define HELD_PROPERTY(name) COPPICE_PROPERTY(name)

namespace {
HELD_PROPERTY(NAME) { COPPICE_CHECK(false); }
}  // namespace
