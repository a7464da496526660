// Shared libraries that are loaded at their first call. Linked as usual, Capstone and libgit2, with the
// network libraries that it needs, take over a third of a short run's time.
#pragma once

namespace coppice::detail {

class LazyLibrary {
 public:
  // `folder` is where the build found it, and is tried after the loader's own search.
  constexpr LazyLibrary(const char* soname, const char* folder) : soname_(soname), folder_(folder) {}

  void* find(const char* symbol);  // Throws Error.

 private:
  const char* soname_;
  const char* folder_;
  void* handle_ = nullptr;
};

// It is called as the function is.
template <class Function>
class LazyFunction {
 public:
  using Pointer = Function*;

  constexpr LazyFunction(LazyLibrary& library, const char* name) : library_(library), name_(name) {}

  operator Pointer() {
    if (address_ == nullptr) address_ = reinterpret_cast<Pointer>(library_.find(name_));
    return address_;
  }

 private:
  LazyLibrary& library_;
  const char* name_;
  Pointer address_ = nullptr;
};

}  // namespace coppice::detail

// Within coppice::detail, hides the C function `name`. A function that lacks this line fails to link.
#define COPPICE_LAZY_FUNCTION(library, name) \
  inline constinit LazyFunction<decltype(::name)> name { library, #name }
