#include "probes.h"

int in_c(void) {
  int class = IS_TWIN; /* Not C++. */
  return class;
}
