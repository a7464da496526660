#include <configured.hpp>

#include "probes.h"

#if !defined(FROM_DIRECTORY_FLAGS) || defined(ADDED_LATE) || __cplusplus != 201703L
#error "compiled with other flags than its own"
#endif

int in_core() { return IS_TWIN * CONFIGURED * PRECOMPILED; }
