// Every thread starts in pthread_create. Only test binaries link this file.
#include <dlfcn.h>

#include "worker/handler_stacks.hpp"

extern "C" void coppice_thread_hook() {}  // The link asks for this file by it.

// Weak, so that a sanitizer that is linked statically keeps its own.
extern "C" [[gnu::weak]] int pthread_create(pthread_t* thread, const pthread_attr_t* attributes,
                                            void* (*run)(void*), void* argument) noexcept {
  static const auto create = reinterpret_cast<decltype(&pthread_create)>(dlsym(RTLD_NEXT, "pthread_create"));
  return coppice::detail::start_thread(create, thread, attributes, run, argument);
}
