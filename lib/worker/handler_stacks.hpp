// Gives threads a stack for signal handlers, without which an overflow kills a worker before it can say
// where.
#pragma once

#include <pthread.h>

namespace coppice::detail {

// For this thread, and for every thread that is started from now on.
void provide_handler_stacks();

// What a test binary's pthread_create does. `create` is the one that it stands in for.
int start_thread(decltype(&pthread_create) create, pthread_t* thread, const pthread_attr_t* attributes,
                 void* (*run)(void*), void* argument);
bool has_started_threads();

}  // namespace coppice::detail
