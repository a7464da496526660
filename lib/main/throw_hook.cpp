// Every throw starts in __cxa_allocate_exception, also within the standard library, and no sanitizer
// intercepts it. Only test binaries link this file.
#include <cxxabi.h>
#include <dlfcn.h>

#include "worker/incident.hpp"

extern "C" void coppice_throw_hook() {}  // The link asks for this file by it.

// Weak, so that a C++ runtime that is linked statically keeps its own.
extern "C" [[gnu::weak]] void* __cxxabiv1::__cxa_allocate_exception(std::size_t size) noexcept {
  static const auto allocate =
      reinterpret_cast<void* (*)(std::size_t)>(dlsym(RTLD_NEXT, "__cxa_allocate_exception"));
  void* exception = allocate(size);
  coppice::detail::note_throw(exception);
  return exception;
}
