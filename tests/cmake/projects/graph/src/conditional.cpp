#include "probes.h"

int in_conditional_source() { return IS_TWIN; }
