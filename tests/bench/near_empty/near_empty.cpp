// One comparison, so that the tool's own cost is nearly all of an execution.
#include "near_empty.hpp"

static volatile std::uint32_t sink;

void exercise(std::uint32_t a, std::uint32_t b) {
  if (a < b) sink = a;
}
