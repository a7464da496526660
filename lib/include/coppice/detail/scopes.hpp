// The engine is a guest in the user's process. On each thread, either the user's code or the engine is in
// charge. While the engine is, it has the default floating-point mode, the "C" locale and an allocator of its
// own, and the user's are put aside untouched. The user is in charge of bodies, set-up and teardown.
#pragma once

#include <cstddef>
#include <new>

#pragma GCC system_header

// A replacement of one of these must stay a function of its own, for the engine to get round it.
#ifdef __clang__
#define COPPICE_DETAIL_WHOLE gnu::noinline
#else
#define COPPICE_DETAIL_WHOLE gnu::noipa
#endif
[[COPPICE_DETAIL_WHOLE]] void* operator new(std::size_t);
[[COPPICE_DETAIL_WHOLE]] void* operator new[](std::size_t);
[[COPPICE_DETAIL_WHOLE]] void operator delete(void*) noexcept;
[[COPPICE_DETAIL_WHOLE]] void operator delete[](void*) noexcept;
[[COPPICE_DETAIL_WHOLE]] void operator delete(void*, std::size_t) noexcept;
[[COPPICE_DETAIL_WHOLE]] void operator delete[](void*, std::size_t) noexcept;

namespace coppice::detail {

enum class InCharge : bool { user, engine };

// Returns who was.
InCharge put_in_charge(InCharge who) noexcept;
InCharge who_is_in_charge() noexcept;

template <InCharge Who>
class Scope {
 public:
  [[gnu::always_inline]] Scope() noexcept : before_(put_in_charge(Who)) {}
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
  [[gnu::always_inline]] ~Scope() { put_in_charge(before_); }

 private:
  InCharge before_;
};

using EngineScope = Scope<InCharge::engine>;
using UserScope = Scope<InCharge::user>;

}  // namespace coppice::detail
