// This runs twice for each execution, and more often in a machine.
#include "coppice/detail/scopes.hpp"

#include <cerrno>
#include <cfenv>
#include <clocale>
#include <cstdint>

namespace coppice::detail {
namespace {

#if defined(__x86_64__)

// fegetenv and fesetenv would take as long as the rest of a short execution.
class FloatEnvironment {
 public:
  void put_aside() {
    *this = current();
    if ((sse_ & ~sse_flags) != default_sse) __builtin_ia32_ldmxcsr(default_sse);
    if (x87_ != default_x87) load_x87(default_x87);
  }

  void restore() const {
    const FloatEnvironment now = current();
    if (now.sse_ != sse_) __builtin_ia32_ldmxcsr(sse_);
    if (now.x87_ != x87_) load_x87(x87_);
  }

 private:
  static constexpr std::uint32_t default_sse = 0x1f80;
  static constexpr std::uint32_t sse_flags = 0x3f;
  static constexpr std::uint16_t default_x87 = 0x37f;

  static FloatEnvironment current() {
    FloatEnvironment now;
    now.sse_ = __builtin_ia32_stmxcsr();
    asm volatile("fnstcw %0" : "=m"(now.x87_));
    return now;
  }

  // A flag that is left set would trap as soon as it is unmasked.
  static void load_x87(std::uint16_t control) { asm volatile("fnclex; fldcw %0" : : "m"(control)); }

  std::uint32_t sse_ = default_sse;
  std::uint16_t x87_ = default_x87;
};

#else

class FloatEnvironment {
 public:
  void put_aside() {
    std::fegetenv(&kept_);
    std::fesetenv(FE_DFL_ENV);
  }
  void restore() const { std::fesetenv(&kept_); }

 private:
  std::fenv_t kept_{};
};

#endif

struct ThreadCharge {
  InCharge who = InCharge::user;
  int users_errno = 0;
  locale_t users_locale = nullptr;
  FloatEnvironment users_floats;
};

[[gnu::tls_model("initial-exec")]] constinit thread_local ThreadCharge thread_charge;

}  // namespace

InCharge put_in_charge(InCharge who) noexcept {
  ThreadCharge& charge = thread_charge;
  if (charge.who == who) return who;
  charge.who = who;
  if (who == InCharge::user) {
    charge.users_floats.restore();
    uselocale(charge.users_locale);
    errno = charge.users_errno;
    return InCharge::engine;
  }
  charge.users_errno = errno;
  static const locale_t plain_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  charge.users_locale = uselocale(plain_locale);
  charge.users_floats.put_aside();
  return InCharge::user;
}

InCharge who_is_in_charge() noexcept { return thread_charge.who; }

}  // namespace coppice::detail
