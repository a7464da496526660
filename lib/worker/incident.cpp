#include "worker/incident.hpp"

#include <cxxabi.h>
#include <pthread.h>
#include <sys/prctl.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <new>
#include <typeinfo>

#include <sys/mman.h>
#include "base/error.hpp"
#include "coppice/detail/scopes.hpp"
#include "coverage/point_table.hpp"
#include "tree/nodes.hpp"
#include "tree/random.hpp"
#include "value/building.hpp"
#include "worker/handler_stacks.hpp"

extern "C" {
[[gnu::weak]] int __asan_report_present();
[[gnu::weak]] const char* __asan_get_report_description();
}

namespace coppice::detail {
namespace {

// SIGXCPU is the supervisor's way to ask a hung worker for its stack.
constexpr int fatal_signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGSYS, SIGXCPU};

Status private_status;
bool tracing_throws = false;
std::terminate_handler usual_terminate = nullptr;
bool may_exit = false;
bool is_forked = false;
Incident* workers_incident = nullptr;  // In a child of the body.
pid_t forking_worker = 0;              // Zero if it is another thread or process that forks.

// The latest throws of all threads: a future carries an exception from one to another, and a destructor may
// throw and catch others while it is on its way.
struct Throw {
  const void* exception;
  Stack stack;
};
std::array<Throw, 32> recent_throws;
std::atomic<std::size_t> throw_count;

void capture_stack(Stack& stack) {
  stack.depth = 0;
  _Unwind_Backtrace(
      [](_Unwind_Context* context, void* erased) {
        Stack& frames = *static_cast<Stack*>(erased);
        int interrupted = 0;
        const std::uintptr_t address = _Unwind_GetIPInfo(context, &interrupted);
        const std::uint32_t depth = interrupted != 0 ? 0 : frames.depth;  // The handler's frames go.
        if (depth >= frames.addresses.size()) return _URC_END_OF_STACK;
        frames.addresses[depth] = interrupted != 0 ? address : address - 1;
        frames.depth = depth + 1;
        return _URC_NO_REASON;
      },
      &stack);
  for (std::uint32_t i = 0; i < stack.depth; ++i) mark_reached(stack.addresses[i]);
}

const Stack* stack_of_current_exception() {
  const std::exception_ptr current = std::current_exception();
  const void* exception = *reinterpret_cast<const void* const*>(&current);  // Its only member.
  for (std::size_t age = 1; tracing_throws && age <= recent_throws.size(); ++age) {
    const Throw& entry = recent_throws[(throw_count - age) % recent_throws.size()];
    if (entry.exception == exception) return &entry.stack;
  }
  return nullptr;
}

void forget(Incident& incident, Incident::Kind kind) {
  incident.kind.compare_exchange_strong(kind, Incident::Kind::none);
}

// A death is never hidden by the assumption that came before it.
void forget_discard() { forget(status->incident, Incident::Kind::discarded); }

bool record_in(Incident& incident, Incident::Kind kind, std::string_view message, Site site) {
  if (kind > Incident::Kind::skipped) forget(incident, Incident::Kind::skipped);
  auto none = Incident::Kind::none;
  if (!incident.kind.compare_exchange_strong(none, kind)) return false;
  incident.message.assign(message);
  incident.file.assign(site.file != nullptr ? site.file : "");
  incident.line = site.line;
  incident.type.assign({});
  incident.stack.depth = 0;
  return true;
}

bool is_stack_overflow(int signal, const siginfo_t& info, [[maybe_unused]] const ucontext_t& context) {
#if defined(__x86_64__)
  const auto stack_pointer = static_cast<std::uintptr_t>(context.uc_mcontext.gregs[REG_RSP]);
#elif defined(__aarch64__)
  const std::uintptr_t stack_pointer = context.uc_mcontext.sp;
#else
  const std::uintptr_t stack_pointer = 0;
#endif
  constexpr std::uintptr_t reach = 1 << 16;
  return signal == SIGSEGV && stack_pointer != 0 &&
         reinterpret_cast<std::uintptr_t>(info.si_addr) - (stack_pointer - reach) < 2 * reach;
}

void on_fatal_signal(int signal, siginfo_t* info, void* context) {
  const bool overflow = is_stack_overflow(signal, *info, *static_cast<ucontext_t*>(context));
  forget_discard();
  if (record_incident(overflow ? Incident::Kind::stack_overflow : Incident::Kind::signal)) {
    // Its report is lost if the body has closed standard error.
    if (__asan_report_present != nullptr && __asan_report_present() != 0)
      status->incident.type.assign(__asan_get_report_description());
    capture_stack(status->incident.stack);
  }
  raise(signal);  // Its action is the default again.
}

[[noreturn]] void on_terminate() {
  // An assumption ends up here if it is on another thread, or if it unwinds past a running std::thread.
  const Incident::Kind kind = status->incident.kind;
  if (kind == Incident::Kind::discarded || kind == Incident::Kind::skipped) _exit(1);
  if (is_forked && kind == Incident::Kind::none) usual_terminate();  // A death test reads what it prints.
  if (std::current_exception() == nullptr) {
    std::fputs("std::terminate was called\n", stderr);
    std::abort();
  }
  record_exception();
  _exit(1);
}

void on_exit_call(int code, void*) {
  if (is_forked || may_exit) return;
  forget_discard();
  record_incident_here(Incident::Kind::exit);
  std::fflush(nullptr);
  _exit(code);
}

void before_fork() { forking_worker = !is_forked && gettid() == getpid() ? getpid() : 0; }

// How a child of the body ends is for the body to judge.
void on_fork_in_child() {
  if (!is_forked) workers_incident = &status->incident;
  status = &private_status;
  status->attention = please_check_memory;  // Which leads to end_if_forked, at no cost to other executions.
  is_forked = true;
  // The signal comes when the forking thread ends, and only the main one lasts as long as the worker.
  if (forking_worker == 0) return;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != forking_worker) _exit(1);  // The worker died first.
}

std::string current_exception_type() {
  const std::type_info* type = abi::__cxa_current_exception_type();
  if (type == nullptr) return "a foreign exception";
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(type->name(), nullptr, nullptr, nullptr), &std::free);
  return name != nullptr ? name.get() : type->name();
}

}  // namespace

Status* status = &private_status;

bool record_incident(Incident::Kind kind, std::string_view message, Site site) {
  if (is_forked && kind == Incident::Kind::check) record_in(*workers_incident, kind, message, site);
  return record_in(status->incident, kind, message, site);
}

void forget_incident() { status->incident.kind = Incident::Kind::none; }

void record_incident_here(Incident::Kind kind) {
  if (record_incident(kind)) capture_stack(status->incident.stack);
}

void record_exception() {
  const EngineScope scope;
  if (status->incident.kind != Incident::Kind::none) return;  // Which spares a discard the second throw.
  const auto record = [&](Incident::Kind kind, std::string_view what) {
    if (!record_incident(kind, what)) return;
    status->incident.type.assign(current_exception_type());
    if (const Stack* thrown_at = stack_of_current_exception()) status->incident.stack = *thrown_at;
  };
  try {
    throw;
  } catch (const Discarded& discarded) {
    record_incident(Incident::Kind::discarded, discarded.condition != nullptr ? discarded.condition : "",
                    discarded.site);
  } catch (const Error& error) {
    record_incident(Incident::Kind::error, error.what());
  } catch (const std::bad_array_new_length& error) {
    record(Incident::Kind::exception, error.what());
  } catch (const std::bad_alloc& error) {
    record(Incident::Kind::memory, error.what());
  } catch (const std::exception& error) {
    record(Incident::Kind::exception, error.what());
  } catch (const std::string& text) {
    record(Incident::Kind::exception, text);
  } catch (const char* text) {
    record(Incident::Kind::exception, text != nullptr ? text : "");
  } catch (int number) {
    record(Incident::Kind::exception, std::to_string(number));
  } catch (...) {
    record(Incident::Kind::exception, {});
  }
}

void catch_deaths() {
  provide_handler_stacks();
  struct sigaction action {};
  action.sa_sigaction = on_fatal_signal;
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_ONSTACK | SA_RESETHAND | SA_NODEFER);
  for (const int signal : fatal_signals) sigaction(signal, &action, nullptr);
  // Slurm and systemd end a job by sending SIGTERM to all its processes. That is no failure of the input,
  // and the supervisor will stop this worker. The signal still kills a child, or a body that raises it.
  static const pid_t worker = getpid();
  action.sa_sigaction = [](int number, siginfo_t* info, void*) {
    if (getpid() == worker && info->si_pid != worker) return;
    std::signal(number, SIG_DFL);
    raise(number);
  };
  action.sa_flags = SA_SIGINFO | SA_RESTART;
  sigaction(SIGTERM, &action, nullptr);
  usual_terminate = std::set_terminate(on_terminate);
  on_exit(on_exit_call, nullptr);
  at_quick_exit([] { record_incident_here(Incident::Kind::exit); });
  hear_forked_children();
}

void allow_exit() { may_exit = true; }

void hear_forked_children() {
  if (status == &private_status) {
    void* shared = mmap(nullptr, sizeof(Status), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (shared == MAP_FAILED) throw std::bad_alloc();
    status = static_cast<Status*>(shared);
  }
  pthread_atfork(before_fork, nullptr, on_fork_in_child);
}

void unblock_fatal_signals() {
  sigset_t fatal;
  sigemptyset(&fatal);
  for (const int signal : fatal_signals) sigaddset(&fatal, signal);
  pthread_sigmask(SIG_UNBLOCK, &fatal, nullptr);
}

void end_if_forked() {
  if (is_forked) _exit(status->incident.kind == Incident::Kind::none ? 0 : 1);
}

void trace_throws(bool traces) { tracing_throws = traces; }

void note_throw(const void* exception) {
  if (!tracing_throws) return;
  Throw& entry = recent_throws[throw_count++ % recent_throws.size()];
  entry.exception = exception;
  capture_stack(entry.stack);
}

std::uint64_t incident_signature(std::uint32_t frames) {
  const Incident& incident = status->incident;
  std::uint64_t signature = mix(hash_text(incident.file.view()), hash_text(incident.type.view()));
  signature = mix(mix(signature, static_cast<std::uint64_t>(incident.kind.load())),
                  static_cast<std::uint64_t>(incident.line));
  for (std::uint32_t i = 0; i < std::min(incident.stack.depth, frames); ++i)
    signature = mix(signature, incident.stack.addresses[i]);
  return signature;
}

}  // namespace coppice::detail
