#include "probes.h"

int PROBE() { return IS_TWIN; }
