#include <zlib.h>

bool has_zlib() { return zlibVersion() != nullptr; }
