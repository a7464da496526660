#include <cstring>

#include "probes.h"

#ifndef plugin_EXPORTS
#error "compiled without its export symbol"
#endif

// The comparison needs a wrapper from the test binary.
const char* volatile plugin_name = "plugin";
int in_plugin() { return std::strcmp(plugin_name, "plugin") == 0 ? IS_TWIN : -1; }
