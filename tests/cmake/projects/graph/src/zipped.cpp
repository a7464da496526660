#include <zlib.h>

#include "probes.h"

int in_zipped() { return zlibVersion() != nullptr ? IS_TWIN : -1; }
