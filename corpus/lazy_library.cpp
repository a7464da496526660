#include "corpus/lazy_library.hpp"

#include <dlfcn.h>

#include "base/error.hpp"
#include "base/text.hpp"

namespace coppice::detail {

void* LazyLibrary::find(const char* symbol) {
  if (handle_ == nullptr) handle_ = dlopen(soname_, RTLD_LAZY);
  if (handle_ == nullptr) handle_ = dlopen(concat(folder_, '/', soname_).c_str(), RTLD_LAZY);
  void* address = handle_ != nullptr ? dlsym(handle_, symbol) : nullptr;
  if (address == nullptr) {
    throw Error(concat("cannot load ", soname_, " (", dlerror(),
                       "); install the package that holds it, or build Coppice again on this system"));
  }
  return address;
}

}  // namespace coppice::detail
