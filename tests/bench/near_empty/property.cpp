#include <coppice/coppice.hpp>

#include "near_empty.hpp"

COPPICE_PROPERTY(survives, (a, coppice::gen::any<std::uint32_t>()), (b, coppice::gen::any<std::uint32_t>())) {
  exercise(a, b);
}
