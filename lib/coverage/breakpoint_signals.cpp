// The C library's sigaction, sigprocmask and pthread_sigmask get a jump at their entry to the versions here.
// Interposing by name would miss the library's own calls (signal, siglongjmp) and clash with a sanitizer's
// interceptors, which also end up at these entries.
#include "coverage/breakpoint_signals.hpp"

#include <dlfcn.h>
#include <link.h>
#include <sys/syscall.h>
#include <ucontext.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "base/files.hpp"
#include "coverage/pages.hpp"

#if defined(__x86_64__) && defined(__GLIBC__)

// Handlers return through this, not through the C library's copy, which could hold a breakpoint. Unwinders
// know a signal frame by these exact instructions, after a byte that has no unwind table; gdb, by the name.
asm(R"(
  .pushsection .text
  nop
coppice_return_from_signal:
__restore_rt:
  movq $15, %rax
  syscall
  .popsection
)");
extern "C" [[gnu::visibility("hidden")]] void coppice_return_from_signal();

namespace coppice::detail {
namespace {

using SignalHandler = void (*)(int, siginfo_t*, void*);
using SignalMask = std::uint64_t;

constexpr SignalMask mask_of(int signal) { return SignalMask{1} << (signal - 1); }

constexpr SignalMask trap_mask = mask_of(SIGTRAP);
constexpr SignalMask glibc_private_mask = mask_of(32) | mask_of(33);  // Cancellation and setuid.
constexpr unsigned long has_restorer = 0x04000000;                    // SA_RESTORER.
constexpr std::uintptr_t default_action = 0;                          // SIG_DFL.
constexpr std::uintptr_t ignore_action = 1;                           // SIG_IGN.

// What rt_sigaction takes, which is not `struct sigaction`.
struct KernelAction {
  std::uintptr_t handler = default_action;
  unsigned long flags = 0;
  void (*restorer)() = nullptr;
  SignalMask mask = 0;
};

TrapHandler breakpoint_handler = nullptr;
KernelAction user_trap_action;
std::uintptr_t user_handlers[NSIG];

// Returns a negated errno on failure.
[[gnu::always_inline]] inline long raw_syscall(long number, long first = 0, long second = 0, long third = 0) {
  long result = number;
  asm volatile("movl $8, %%r10d; syscall"  // The fourth argument, where there is one, is the size of a mask.
               : "+a"(result)
               : "D"(first), "S"(second), "d"(third)
               : "rcx", "r10", "r11", "memory");
  return result;
}

long change_mask(int how, const SignalMask* mask, void* old_mask = nullptr) {
  return raw_syscall(SYS_rt_sigprocmask, how, reinterpret_cast<long>(mask), reinterpret_cast<long>(old_mask));
}

long change_action(int signal, const KernelAction* action, KernelAction* old_action = nullptr) {
  return raw_syscall(SYS_rt_sigaction, signal, reinterpret_cast<long>(action),
                     reinterpret_cast<long>(old_action));
}

// A handler can start with SIGTRAP blocked by its own mask, or by that of sigsuspend, ppoll and their kin.
void enter_user_handler(int signal, siginfo_t* info, void* context) {
  change_mask(SIG_UNBLOCK, &trap_mask);
  reinterpret_cast<SignalHandler>(user_handlers[signal])(signal, info, context);
}

void pass_trap_to_user(siginfo_t* info, void* context) {
  const std::uintptr_t handler = user_trap_action.handler;
  if (handler > ignore_action) {
    if ((user_trap_action.flags & SA_RESETHAND) != 0) user_trap_action.handler = default_action;
    const SignalMask mask = user_trap_action.mask & ~trap_mask;
    if (mask != 0) change_mask(SIG_BLOCK, &mask);
    reinterpret_cast<SignalHandler>(handler)(SIGTRAP, info, context);
  } else if (handler == default_action || info->si_code > 0) {  // The processor's traps cannot be ignored.
    static constexpr KernelAction fatal;
    change_action(SIGTRAP, &fatal);
    raw_syscall(SYS_tgkill, raw_syscall(SYS_getpid), raw_syscall(SYS_gettid), SIGTRAP);
  }
}

void on_trap_signal(int /*signal*/, siginfo_t* info, void* context) {
  greg_t* const registers = static_cast<ucontext_t*>(context)->uc_mcontext.gregs;
  greg_t& next_instruction = registers[REG_RIP];
  if (info->si_code == SI_KERNEL &&
      breakpoint_handler(static_cast<std::uint64_t>(next_instruction) - 1, registers)) {
    --next_instruction;
  } else {
    pass_trap_to_user(info, context);
  }
}

// rt_sigaction as the user is to see it.
long change_user_action(int signal, const KernelAction* action, KernelAction& old_action) {
  if (signal < 1 || signal >= NSIG || (mask_of(signal) & glibc_private_mask) != 0) return -EINVAL;
  if (signal == SIGTRAP) {
    old_action = user_trap_action;
    if (action != nullptr) user_trap_action = *action;
    return 0;
  }
  const auto entry = reinterpret_cast<std::uintptr_t>(enter_user_handler);
  const std::uintptr_t old_handler = user_handlers[signal];
  KernelAction installed = action != nullptr ? *action : KernelAction{};
  if (installed.handler > ignore_action && installed.handler != entry) {
    user_handlers[signal] = installed.handler;
    installed.handler = entry;
  }
  const long result = change_action(signal, action != nullptr ? &installed : nullptr, &old_action);
  if (old_action.handler == entry) old_action.handler = old_handler;
  return result;
}

int result_with_errno(long result) {
  if (result == 0) return 0;
  errno = static_cast<int>(-result);
  return -1;
}

int diverted_sigaction(int signal, const struct sigaction* action, struct sigaction* old_action) {
  KernelAction wanted;
  if (action != nullptr) {
    wanted = {reinterpret_cast<std::uintptr_t>(action->sa_sigaction),
              static_cast<unsigned>(action->sa_flags) | has_restorer, coppice_return_from_signal,
              action->sa_mask.__val[0]};
  }
  KernelAction old;
  const long result = change_user_action(signal, action != nullptr ? &wanted : nullptr, old);
  if (result == 0 && old_action != nullptr) {
    old_action->sa_sigaction = reinterpret_cast<SignalHandler>(old.handler);
    old_action->sa_flags = static_cast<int>(old.flags);
    old_action->sa_restorer = old.restorer;
    old_action->sa_mask.__val[0] = old.mask;
  }
  return result_with_errno(result);
}

int diverted_pthread_sigmask(int how, const sigset_t* set, sigset_t* old_set) {
  const SignalMask mask = set != nullptr ? set->__val[0] & ~(trap_mask | glibc_private_mask) : 0;
  return static_cast<int>(-change_mask(how, set != nullptr ? &mask : nullptr, old_set));
}

int diverted_sigprocmask(int how, const sigset_t* set, sigset_t* old_set) {
  return result_with_errno(-diverted_pthread_sigmask(how, set, old_set));
}

struct [[gnu::packed]] AbsoluteJump {
  std::uint8_t load_rax[2] = {0x48, 0xb8};
  const void* target = nullptr;
  std::uint8_t jump_to_rax[2] = {0xff, 0xe0};
};

struct Diversion {
  const char* name;
  const void* replacement;
  AddressRange overwritten{};
};

std::span<Diversion> diversions() {
  static Diversion all[] = {{"sigaction", reinterpret_cast<const void*>(diverted_sigaction)},
                            {"sigprocmask", reinterpret_cast<const void*>(diverted_sigprocmask)},
                            {"pthread_sigmask", reinterpret_cast<const void*>(diverted_pthread_sigmask)}};
  return all;
}

// Where the jump would go in the C library's own definition; empty when there is none.
AddressRange libc_entry(const char* name) {
  void* libc = dlopen("libc.so.6", RTLD_LAZY | RTLD_NOLOAD);
  if (libc == nullptr) return {};
  const auto entry = reinterpret_cast<std::uint64_t>(dlsym(libc, name));
  dlclose(libc);
  return entry != 0 ? AddressRange{entry, entry + sizeof(AbsoluteJump)} : AddressRange{};
}

// From a `status` file of /proc. Zero when it is missing.
unsigned long long status_number(const std::string& path, const std::string& field, int base) {
  const std::string status = read_small_text(path).value_or("");
  const std::size_t at = status.find('\n' + field + ':');
  return at != std::string::npos ? std::strtoull(&status[at + field.size() + 2], nullptr, base) : 0;
}

bool another_thread_blocks_traps() {
  return std::ranges::any_of(names_in_folder("/proc/self/task"), [](const std::string& id) {
    const SignalMask blocked = status_number("/proc/self/task/" + id + "/status", "SigBlk", 16);
    // Only the C library blocks its private signals, and only while a thread starts or ends.
    return id != std::to_string(raw_syscall(SYS_gettid)) && (blocked & trap_mask) != 0 &&
           (blocked & mask_of(32)) == 0;
  });
}

}  // namespace

std::optional<std::string> trap_signal_unavailable() {
  if (status_number("/proc/self/status", "TracerPid", 10) != 0) {
    return "a debugger or tracer is attached, and would stop at every breakpoint. "
           "Run without it, or choose another kind of coverage.";
  }
  if (breakpoint_handler != nullptr) return std::nullopt;
  for (const Diversion& diversion : diversions()) {
    const AddressRange entry = libc_entry(diversion.name);
    if (entry.begin == 0)
      return "the C library is not a shared glibc 2.32 or later. Link the test without -static.";
    if (!make_code_writable(entry)) {
      return std::string("the system forbids writing to code (") + std::strerror(errno) +
             "). Allow it in the security policy (SELinux execmod, systemd MemoryDenyWriteExecute).";
    }
    protect_pages(entry, PROT_READ | PROT_EXEC);
  }
  if (another_thread_blocks_traps()) {
    return "a thread that is already running blocks SIGTRAP. Start it later, or leave SIGTRAP out of its "
           "mask.";
  }
  return std::nullopt;
}

void claim_trap_signal(TrapHandler handler) {
  if (breakpoint_handler != nullptr) return;
  breakpoint_handler = handler;

  // It nests, because the user's handlers can hold breakpoints too.
  const KernelAction own{reinterpret_cast<std::uintptr_t>(on_trap_signal),
                         SA_SIGINFO | SA_NODEFER | SA_ONSTACK | SA_RESTART | has_restorer,
                         coppice_return_from_signal};
  change_action(SIGTRAP, &own, &user_trap_action);
  change_mask(SIG_UNBLOCK, &trap_mask);

  for (int signal = 1; signal < NSIG; ++signal) {
    KernelAction present;
    KernelAction unused;
    change_user_action(signal, nullptr, present);
    if (present.handler > ignore_action) change_user_action(signal, &present, unused);
  }

  for (Diversion& diversion : diversions()) {
    diversion.overwritten = libc_entry(diversion.name);
    make_code_writable(diversion.overwritten);
    *reinterpret_cast<AbsoluteJump*>(diversion.overwritten.begin) = {.target = diversion.replacement};
  }
}

bool is_diverted_code(std::uint64_t address) {
  for (const Diversion& diversion : diversions()) {
    if (diversion.overwritten.holds(address)) return true;
  }
  return false;
}

}  // namespace coppice::detail

#else

namespace coppice::detail {

std::optional<std::string> trap_signal_unavailable() {
  return "they need x86-64 and glibc. Rebuild the code under test with compiler coverage.";
}

void claim_trap_signal(TrapHandler /*handler*/) {}

bool is_diverted_code(std::uint64_t /*address*/) { return false; }

}  // namespace coppice::detail

#endif
