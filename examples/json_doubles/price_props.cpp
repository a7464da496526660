#include <cmath>
#include <coppice/coppice.hpp>

#include "prices.hpp"

namespace gen = coppice::gen;

COPPICE_PROPERTY(survives_the_wire, (price, gen::any<double>())) {
  COPPICE_ASSUME(std::isfinite(price));  // JSON has no infinity or NaN.
  const std::string json = write_price(price);
  COPPICE_NOTE(json);
  COPPICE_CHECK(read_price(json) == price);
}
